package dev.tally.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Runs typical jobs while the JVM records the classes that they load for the launcher's AOT cache.
public final class AotTrainingRun {
    private static final int ROW_COUNT = 20_000;

    /// Enough copies of the rows to trigger the paths for large files: memory mapping, sampling and direct I/O.
    private static final int LARGE_FILE_COPIES = 24;

    private static final TerminalInfo TERMINAL = new TerminalInfo(false, true, true, 100, true, true);
    /// An argument that starts with `./` is a file in the training directory.
    private static final String TEXT_JOBS = """
            ./a.tsv --where "strftime(day, '%Y-%m') = '2015-05'" --by name --agg 'sum(amount) as total' --sort 'total desc'
            ./a.csv --by id --agg 'sum(amount), min(amount), max(amount), avg(size), count(*)' -o ./out.csv --overwrite
            ./a.tsv --sort 'id + size desc, name' --memory 256m --threads 2 -o ./out.tsv --overwrite
            ./a.tsv --words --by word --sort 'count desc' --part "if(contains(word, '7'), 0, 1)" -o ./out/ --overwrite
            ./a.csv --let 'amount * size as cost' --counter 'size >= 60 as large' --sort 'cost desc' --top 10
            ./a.csv --where "size > 50 and lower(name) != 'x'" --select 'name, round(amount / 3, 2)' --bad-rows skip
            - --by name --agg 'median(amount), stddev(amount), count(distinct size)' --having 'count(*) > 1'
            ./large.tsv --join ./a.csv --on id --by name --agg 'sum(a.size), count(*)' --subtotals -o ./out.csv --overwrite
            ./a.csv --select 'name, lag(amount) over (partition by name order by day), sum(size) over (order by id)' --distinct
            ./a.csv --by name --pivot 'month(day)' --agg 'sum(amount)'
            ./large.tsv --words --by word --sort 'count desc' -o ./out.tsv --overwrite
            ./a.csv ./a.csv ./a.csv --no-header --skip-lines 1 --where "c3 <= '2015-09-02' and c5 in (1, 2)" --sort 'c4 + c5 desc'
            ./access.log --by 'path, status' --agg 'sum(bytes)'
            ./large.tsv --sort amount -o ./out.tsv --overwrite
            ./large.tsv --where "month(day) > 2 and size < 90" --by 'name, year(day)' --agg 'sum(amount * size), max(size)'
            ./a.csv --sort 'amount desc' --top 2 --per id --rank
            """;

    /// The JVM loads every cached class at start-up, so the jobs that need other libraries have a cache of their own.
    private static final String LIBRARY_JOBS = """
            ./a.csv --sort 'amount desc' --top 2 --per id --rank -o ./a.jsonl.gz --overwrite
            ./a.jsonl.gz --by name --agg 'sum(amount), max(day)'
            ./a.csv --select 'name, date(day) as day, number(amount) as amount, size' -o ./a.parquet --overwrite
            ./a.parquet --where "day >= '2015-03' and size != 'x'" --by 'name, month(day)' --agg 'sum(amount)'
            ./a.tsv --pattern '^(?<id>\\S+)\\t(?<name>[^\\t]*)\\t.*$' --where "name like 'n%'" --by name --bad-rows skip
            ./large.tsv --select id -o ./large.tsv.gz --overwrite
            ./large.tsv.gz --agg 'sum(id)'
            ./a.csv --top 10 --to json
            ./a.snappy --by k
            """;

    private AotTrainingRun() {}

    /// `args[0]` is a directory for temporary files. `args[1]` is `text`, or `all` to include [#LIBRARY_JOBS].
    public static void main(String[] args) throws IOException {
        var _ = runTrainingJobs(Path.of(args[0]), args[1].equals("all"));
        // Runs the normal entry point and exit path, so that the cache includes those classes too.
        Main.main(new String[] {"--version"});
    }

    /// Returns whether every job succeeded.
    static boolean runTrainingJobs(Path directory, boolean usesLibraries) throws IOException {
        String rows = generateRows();
        byte[] stdinBytes = Files.readAllBytes(Files.writeString(directory.resolve("a.tsv"), rows));
        Files.writeString(directory.resolve("a.csv"), rows.replace('\t', ',').replace("name7,", "\"name,7\","));
        Files.writeString(
                directory.resolve("large.tsv"),
                rows + rows.substring(rows.indexOf('\n') + 1).repeat(LARGE_FILE_COPIES));
        Files.writeString(
                directory.resolve("access.log"), "::1 - - [01/May/2015:00:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n");
        // A Hadoop block with one literal. It loads the decompressor that Parquet's snappy pages also use.
        Files.writeString(directory.resolve("a.snappy"), "\0\0\0\4\0\0\0\6\4\14k\n1\n");
        Path chart = Files.writeString(directory.resolve("chart.tally"), "--by name --sort 'count desc' --chart");
        boolean succeeded = true;

        for (String job :
                (usesLibraries ? TEXT_JOBS + LIBRARY_JOBS : TEXT_JOBS).lines().toList()) {
            List<String> args = new ArrayList<>(ShellTokenizer.tokenize(job, "training"));
            args.replaceAll(arg -> arg.startsWith("./") ? directory + arg.substring(1) : arg);
            succeeded &= runCommand(args, stdinBytes, TerminalInfo.NONE);
        }
        succeeded &= runCommand(List.of("@" + chart), stdinBytes, TERMINAL);

        return succeeded;
    }

    private static boolean runCommand(List<String> args, byte[] input, TerminalInfo terminal) {
        StandardIo io =
                new StandardIo(new ByteArrayInputStream(input), OutputStream.nullOutputStream(), System.err, terminal);
        return new CommandRunner(io, new LaunchEnvironment() {}).run(args) == 0;
    }

    /// Generates rows with short, long and Chinese keys, of low and high cardinality.
    private static String generateRows() {
        Random random = new Random(1);
        List<String> prefixes = List.of("name", "名字", "a rather longer name ");
        StringBuilder rows = new StringBuilder("id\tname\tday\tamount\tsize\n");
        for (int row = 0; row < ROW_COUNT; row++) {
            rows.append(random.nextInt(ROW_COUNT) * 30_011L).append('\t');
            rows.append(prefixes.get(random.nextInt(prefixes.size()))).append(random.nextInt(100));
            rows.append("\t2015-0").append(random.nextInt(1, 10)).append('-').append(random.nextInt(10, 29));
            rows.append('\t').append(random.nextInt(-50, 5000)).append('.').append(random.nextInt(100));
            rows.append('\t').append(random.nextInt(101)).append('\n');
        }
        return rows.toString();
    }
}
