package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.InputFormat;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Compares generated loops with the vectorized path, on input with unusual and invalid values at several densities.
class GeneratedLoopTest {
    /// Enough for an input of more than 4 MB.
    private static final int ROW_COUNT = 120_000;

    private static final String HEADER = "name,id,day,amount,size,rate,reading";

    private static final List<UnaryOperator<Job.Builder>> JOBS = List.of(
            job -> job.by("name").agg("sum(amount), min(amount), max(size), avg(rate), count(*)"),
            job -> job.where("strftime(day, '%Y-%m') = '2015-05'").by("name").agg("sum(amount)"),
            job -> job.where("size > 20 and day >= '2015-03-01' or amount between -5 and 7.5")
                    .by("year(day), lower(name)"),
            job -> job.where("name != 'a1' and not size <= 3")
                    .agg("sum(amount * size * (1 - rate) * id * id), stddev(rate)"),
            job -> job.by("id, name").agg("max(amount), min(size), count(size)"),
            job -> job.by("name")
                    .agg("corr(amount, rate), sum(if(month(day) > 6, amount, -size)), sum(size * month(day))"),
            job -> job.where("name in ('a1', 'a2', 'é')")
                    .where("amount + size >= 0")
                    .by("day")
                    .agg("sum(id)"),
            job -> job.where("reading > -0.25").by("name").agg("min(reading), max(reading), stddev(reading)"),
            job -> job.by("month(day)").agg("count(distinct name), sum(size), min(amount)"),
            job -> job.by("month(day)").agg("mode(name), string_agg(distinct name), avg(amount)"),
            job -> job.agg("mode(size), mode(lower(name)), count(*)"),
            job -> job.by("size")
                    .agg("min(day), max(day), first(name), last(amount), arg_max(name, id), arg_min(reading, day)"),
            job -> job.agg("count(*) filter (where size > 40), avg(amount) filter (where name = 'a1')"),
            job -> job.agg("avg(reading * amount), stddev(id), sum(amount / size), max(size / reading)"));

    private static final List<UnaryOperator<Job.Builder>> TOP_N_JOBS = List.of(
            job -> job.sort("reading desc").top(100),
            job -> job.sort("size, name").top(3).per("id, month(day)").ties().select("id, day, amount * size"),
            job -> job.where("amount > 0").top(2).per("name"),
            job -> job.select("upper(name), size").distinct());

    private static final List<UnaryOperator<Job.Builder>> OUTPUT_JOBS = List.of(
            job -> job.sort("amount desc, size"),
            job -> job.where("size > 50")
                    .select("amount, day, size * rate - amount as net")
                    .to(Format.TSV),
            job -> job.sort("name, day desc, size + rate")
                    .select("id, day, name")
                    .to(Format.TSV),
            job -> job.where("month(day) < 4")
                    .counter("size >= 60 as large")
                    .counter("name")
                    .sort("lower(name) desc, id"),
            job -> job.sort("reading desc").select("name, amount / size"),
            job -> job.where("amount < 0").select("amount"));

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"0, false, LF", "0.001, false, CRLF", "0.02, true, LF", "0.1, false, LF", "1, false, LF"})
    void generatedLoopMatchesVectorizedPath(double unusualRate, boolean isQuoted, String terminator)
            throws IOException {
        Path input = writeInput(unusualRate, isQuoted, terminator.equals("LF") ? "\n" : "\r\n");
        Random random = new Random(1);
        for (UnaryOperator<Job.Builder> options : JOBS) {
            Settings settings = Settings.defaults()
                    .withThreads(1 + random.nextInt(3))
                    .withMemory((16L << 20) << random.nextInt(4))
                    .withChunkSize(8192);
            Job.Builder job = options.apply(Job.builder().input(input)).to(Format.CSV);
            assertOutcomesMatch(random.nextInt(4) == 0 ? job : job.skipBadRows(), settings);
        }
        for (UnaryOperator<Job.Builder> options : OUTPUT_JOBS) {
            assertOutcomesMatch(
                    options.apply(Job.builder().input(input).to(Format.CSV)).skipBadRows(),
                    Settings.defaults().withThreads(1 + random.nextInt(3)).withChunkSize(16_384),
                    FastPath.GENERATED_OUTPUT);
        }
        for (UnaryOperator<Job.Builder> options : TOP_N_JOBS) {
            assertOutcomesMatch(
                    options.apply(Job.builder().input(input).to(Format.CSV)).skipBadRows(),
                    Settings.defaults().withThreads(1 + random.nextInt(3)).withChunkSize(16_384),
                    FastPath.GENERATED_TOP_N);
        }
        assertOutcomesMatch(
                Job.builder()
                        .input(input)
                        .to(Format.CSV)
                        .select("name, size")
                        .distinct()
                        .skipBadRows(),
                Settings.defaults().withThreads(1 + random.nextInt(3)).withChunkSize(16_384),
                FastPath.GENERATED_DISTINCT);
    }

    @Test
    void extremumOfProductsReachesTheBoundOfCompactDecimals() throws IOException {
        String text = "k,x,y\n" + "a,1,1\n".repeat(800_000) + "b,-1073741824,2\n";
        Job job = Job.builder()
                .input(Files.writeString(directory.resolve("input.csv"), text))
                .by("k")
                .agg("min(x * y * x * (0 - y)) as least, max(x * y * x * (0 - y)) as greatest")
                .build();
        List<String> values = new ArrayList<>();
        Engine.local().run(job, Output.rows(row -> values.add(row.get("least") + " " + row.get("greatest"))));
        assertThat(values).containsExactly("-1 -1", "-4611686018427387904 -4611686018427387904");
    }

    @ParameterizedTest
    @CsvSource({"'', 16", "NA, 64", "\\N, 256", "\"\", 16"})
    void manyGroupsWithMissingValuesMatchVectorizedPath(String missing, long megabytes) throws IOException {
        Random random = new Random(megabytes);
        StringBuilder text = new StringBuilder("customer,day,amount,size,rate\n");
        for (int row = 0; row < 400_000; row++) {
            // The distribution changes from skewed to uniform, and then to sorted.
            int customer = row < 150_000
                    ? (int) Math.pow(60_000, random.nextDouble())
                    : row < 300_000 ? random.nextInt(40_000) : row / 9;
            text.append(
                            row % 5000 == 4999
                                    ? createUnusualField(LoopFixtures.UNUSUAL_TEXTS, random)
                                    : "c" + customer + (row % 3 == 0 ? " " : ""))
                    .append(',')
                    .append(LocalDate.of(2015, 1, 1).plusDays(random.nextInt(90)))
                    .append(',')
                    .append(random.nextInt(3) == 0 ? missing : BigDecimal.valueOf(random.nextInt(-2000, 90_000), 2))
                    .append(',')
                    .append(random.nextInt(9) == 0 ? missing : random.nextInt(100))
                    .append(',')
                    .append(row % 7001 == 7000 ? "x" : random.nextLong(1L << 50))
                    .append('\n');
        }
        Path input = Files.writeString(directory.resolve("input.csv"), text);
        List<UnaryOperator<Job.Builder>> jobs = List.of(
                // To min, NA is text, which no loop handles.
                job -> job.by("customer")
                        .agg(
                                missing.equals("NA")
                                        ? "sum(amount), avg(size)"
                                        : "sum(amount), min(amount), max(size), count(size)"),
                job -> job.by("customer").agg("mode(size), count(*)"),
                job -> job.by("customer").agg("max(day), first(amount), arg_min(day, rate)"),
                job -> job.where("size > 5").by("month(day), customer").agg("sum(amount + rate), max(size * amount)"));
        for (UnaryOperator<Job.Builder> options : jobs) {
            assertOutcomesMatch(
                    options.apply(Job.builder().input(input)).to(Format.CSV).skipBadRows(),
                    Settings.defaults().withThreads(2).withMemory(megabytes << 20),
                    FastPath.PARTITIONED_GROUPS);
        }
    }

    @Test
    void firstRowsOfSmallPartitionsMatchVectorizedPath() throws IOException {
        Random random = new Random(5);
        StringBuilder text = new StringBuilder("note,customer,day,size\n");
        for (int row = 0; row < 250_000; row++) {
            boolean isUnusual = row > 100_000 && random.nextInt(100) == 0;
            text.append(isUnusual ? createUnusualField(LoopFixtures.UNUSUAL_TEXTS, random) : "n" + row)
                    .append(isUnusual ? ", customer" : ",customer")
                    .append(random.nextInt(60_000))
                    .append(',')
                    .append(LocalDate.of(2015, 1, 1).plusDays(random.nextInt(9)))
                    .append(',')
                    .append(isUnusual ? createUnusualField(LoopFixtures.UNUSUAL_NUMBERS, random) : random.nextInt(5))
                    .append('\n');
        }
        Path input = Files.writeString(directory.resolve("input.csv"), text);
        List<UnaryOperator<Job.Builder>> jobs = List.of(
                job -> job.qualify("row_number() over (partition by customer order by size desc) = 1"),
                job -> job.sort("day").per("customer").top(1));
        for (UnaryOperator<Job.Builder> options : jobs) {
            assertOutcomesMatch(
                    options.apply(Job.builder().input(input)).to(Format.CSV).skipBadRows(),
                    Settings.defaults().withThreads(2).withMemory(24 << 20),
                    FastPath.PARTITIONED_GROUPS);
        }
    }

    @Test
    void generatedLoopCountsWordsAsVectorizedPathDoes() throws IOException {
        Random random = new Random(3);
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < 1_000_000; index++) {
            boolean isUnusual = index % 50_000 < 10;
            text.append(
                    isUnusual ? createUnusualField(LoopFixtures.UNUSUAL_TEXTS, random) : "w" + random.nextInt(2000));
            text.append(index % 9 == 0 ? "\n" : " ");
        }
        Path input = Files.writeString(directory.resolve("words.txt"), text);
        assertOutcomesMatch(
                Job.builder()
                        .input(input)
                        .from(InputFormat.WORDS)
                        .where("length(word) != 3")
                        .by("word"),
                Settings.defaults().withThreads(2));
    }

    private static String createUnusualField(List<String> values, Random random) {
        return random.nextInt(values.size()) == 0
                ? "\"a1\0\""
                : LoopFixtures.formatField(values.get(random.nextInt(values.size())), ",", random.nextInt(4) == 0);
    }

    private static void assertOutcomesMatch(Job.Builder job, Settings settings) {
        assertOutcomesMatch(job, settings, FastPath.GENERATED_LOOP);
    }

    private static void assertOutcomesMatch(Job.Builder job, Settings settings, FastPath expectedPath) {
        assertThat(LoopFixtures.assertFastPathsMatch(job.build(), settings, expectedPath.name()))
                .contains(expectedPath);
    }

    /// The first rows are normal, so that every input is sniffed alike and has its first bad row inside a loop.
    private Path writeInput(double unusualRate, boolean isQuoted, String terminator) throws IOException {
        Random random = new Random(7);
        StringBuilder text = new StringBuilder(HEADER).append(terminator);
        for (int row = 0; row < ROW_COUNT; row++) {
            double rate = row < ROW_COUNT / 2 ? 0 : unusualRate;
            List<String> fields = new ArrayList<>(List.of(
                    "a" + random.nextInt(30) + (row % 7 == 0 ? "-with-a-suffix" : ""),
                    Long.toString(1_000_000_007L * random.nextInt(50)),
                    LocalDate.of(2015, 1, 1).plusDays(random.nextInt(400)).toString(),
                    BigDecimal.valueOf(random.nextInt(-2000, 90_000), 2).toString(),
                    Integer.toString(random.nextInt(100)),
                    BigDecimal.valueOf(random.nextInt(1000), random.nextInt(4)).toString(),
                    BigDecimal.valueOf(random.nextGaussian() * 30).toPlainString()));
            if (isQuoted) {
                fields.replaceAll(field -> '"' + field + '"');
            }
            if (random.nextDouble() < rate) {
                int index = random.nextInt(fields.size());
                List<String> values = index == 0
                        ? LoopFixtures.UNUSUAL_TEXTS
                        : index == 2 ? LoopFixtures.UNUSUAL_DATES : LoopFixtures.UNUSUAL_NUMBERS;
                fields.set(index, createUnusualField(values, random));
            }
            text.append(String.join(",", fields)).append(terminator);
            if (random.nextDouble() < rate / 20) {
                text.append(List.of(HEADER, ",,,,,,", "", "1,2", "---,---,---,---,---,---,---")
                                .get(random.nextInt(5)))
                        .append(terminator);
            }
        }
        return Files.writeString(directory.resolve("input.csv"), text);
    }
}
