package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/// Seeded input files of a few kilobytes, so that each has several splits of about 1,000 bytes.
final class SampleInputs {
    private static final List<String> NAMES = List.of("zhang", "zhao", "li", "liu", "wang", "陈", "Émile", "o'neil");

    private SampleInputs() {}

    static void writeAll(Path directory) throws IOException {
        Random random = new Random(7);
        Supplier<String> name = () -> NAMES.get(random.nextInt(NAMES.size()));
        Supplier<String> money =
                () -> BigDecimal.valueOf(random.nextInt(100_000), 2).toString();
        IntFunction<String> sale = _ ->
                "2015-0" + (4 + random.nextInt(3)) + "-1" + random.nextInt(10) + "\t" + name.get() + "\t" + money.get();
        String salesHeader = "day\tsalesman\tamount\n";
        writeFile(directory, "sales.tsv", salesHeader + generateLines(200, sale));
        writeFile(
                directory,
                "bad.tsv",
                salesHeader
                        + generateLines(
                                200, row -> row % 70 == 69 ? "2015-05-01\tli\t1" + row + "x" : sale.apply(row)));
        writeFile(directory, "titled.tsv", "Sales of the spring\n\n" + salesHeader + generateLines(150, sale));
        writeFile(directory, "empty.tsv", salesHeader);
        writeFile(
                directory,
                "pairs.tsv",
                generateLines(400, _ -> random.nextInt(-50, 50) + "\t" + random.nextLong(Long.MAX_VALUE)));
        writeFile(
                directory,
                "bills.tsv",
                generateLines(
                        150,
                        _ -> "138000" + random.nextInt(60) + "\t"
                                + String.join("\t", money.get(), money.get(), money.get(), money.get())));
        writeFile(
                directory,
                "scores.csv",
                generateLines(
                        250,
                        row -> name.get() + row + "," + random.nextInt(55, 65) + "," + random.nextInt(58, 62) + ","
                                + random.nextInt(59, 61)));
        writeFile(
                directory,
                "ties.csv",
                "id,class,score\n"
                        + generateLines(
                                500,
                                row -> row + "," + (row % 50 == 0 ? "b" : "a") + ","
                                        + (row % 25 == 0 ? random.nextInt(100) : 50)));
        String multilineField = "\"" + generateLines(300, row -> row + ",looks like,a row") + "\"";
        writeFile(
                directory,
                "quoted.csv",
                "id,note,kind\n"
                        + generateLines(
                                120,
                                row -> row + ","
                                        + (row == 40
                                                ? multilineField
                                                : row % 7 == 0 ? "\"two\r\nlines, \"\"quoted\"\"\"" : "plain")
                                        + "," + name.get()));
        writeFile(
                directory,
                "events.jsonl",
                generateLines(100, row -> "{\"user\":{\"name\":\"" + name.get() + "\"},\"n\":" + money.get() + "}"));
        writeFile(
                directory, "web.log", generateLines(150, _ -> "GET /" + name.get() + " " + random.nextInt(2, 6) * 100));
        for (int file = 0; file < 12; file++) {
            writeFile(
                    directory,
                    "texts/" + file + ".txt",
                    generateLines(10, _ -> name.get() + " jxch" + random.nextInt(9) + " w" + random.nextInt(90)));
            writeFile(
                    directory,
                    "hive/shop=s" + file % 3 + "/part-" + file + ".tsv",
                    salesHeader + generateLines(8, sale));
        }
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve("sales.tsv.gz")))) {
            out.write((salesHeader + generateLines(600, sale)).getBytes(UTF_8));
        }
        Files.writeString(
                directory.resolve("gbk.tsv"),
                salesHeader + generateLines(200, row -> sale.apply(row).replace('É', 'E')),
                Charset.forName("GBK"));
        Files.writeString(
                directory.resolve("utf16.tsv"), salesHeader + generateLines(100, sale), StandardCharsets.UTF_16);
        writeFile(directory, "odd/_d[1]:${x}\1.tsv", salesHeader + generateLines(60, sale));
    }

    private static String generateLines(int lineCount, IntFunction<String> line) {
        return IntStream.range(0, lineCount).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static void writeFile(Path directory, String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }
}
