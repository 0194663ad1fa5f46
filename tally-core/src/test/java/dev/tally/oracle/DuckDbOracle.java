package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One random CSV file, which tally reads directly and DuckDB loads as table `t` with explicit types.
final class DuckDbOracle implements AutoCloseable {
    private static final List<String> TEXT_FRAGMENTS =
            List.of("a", "b", "ab", "A", "Q", "é", "É", "Ж", "张", "三", "😀", " ", "-", ",", "%", "_", "x7", "\"", "\n");

    private final Path file;
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");

    DuckDbOracle(Path directory, long seed) throws IOException, SQLException {
        SeededRandom random = new SeededRandom(seed);
        List<String> lines = new ArrayList<>(List.of("id,g,s,p,a,b,i,d,ts"));
        for (int id = 0; id < 1500; id++) {
            Stream<String> fields = Stream.of(
                            "group" + random.nextInt(1 + random.nextInt(60)),
                            generateText(random, 14),
                            generateText(random, 2),
                            BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, random.nextInt(4))
                                    .toPlainString(),
                            BigDecimal.valueOf(random.nextInt(200) - 100, 1).toPlainString(),
                            Integer.toString(random.nextInt(11) - 5),
                            generateTimestamp(random).toLocalDate().toString(),
                            generateTimestamp(random).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME))
                    .map(value -> random.nextOneIn(15) ? "" : value);
            lines.add(id + "," + Csv.formatLine(fields.toList()));
        }
        file = Files.write(directory.resolve("twins.csv"), lines);
        try (Statement statement = duckDb.createStatement()) {
            // With one thread, DuckDB's `first`, `last` and `string_agg` also follow input order.
            statement.execute("set threads = 1");
            statement.execute("""
                    create table t as from read_csv('%s', header = true, auto_detect = false, columns = {
                        id: 'int', g: 'text', s: 'text', p: 'text', a: 'decimal(18, 3)', b: 'decimal(18, 1)',
                        i: 'int', d: 'date', ts: 'timestamp'})""".formatted(file));
        }
    }

    private static String generateText(SeededRandom random, int maxFragments) {
        Supplier<String> fragment = () -> random.pickFrom(TEXT_FRAGMENTS);
        String text = String.join("", random.generateList(1, maxFragments, fragment));
        return text.equals("-") || text.isBlank() ? "a" : text;
    }

    private static LocalDateTime generateTimestamp(SeededRandom random) {
        return LocalDateTime.of(random.pickOneOf(1599, 1899, 1968, 1999, 2015, 2099), 1, 1, 0, 0)
                .plusSeconds(random.nextInt(3 * 365 * 86_400));
    }

    void assertSameResult(Job.Builder job, String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        Engine.local(Settings.defaults().withChunkSize(30_000))
                .run(job.input(file).build(), Output.rows(row -> rows.add(row.cells())));
        try (Statement statement = duckDb.createStatement();
                ResultSet expected = statement.executeQuery(sql)) {
            assertThat(rows).isNotEmpty();
            for (List<String> row : rows) {
                assertThat(expected.next()).as("DuckDB has a row for %s", row).isTrue();
                assertThat(row).hasSize(expected.getMetaData().getColumnCount());
                for (int column = 0; column < row.size(); column++) {
                    assertSameValue(row.get(column), expected.getObject(column + 1), row);
                }
            }
            assertThat(expected.next()).as("DuckDB has more rows").isFalse();
        }
    }

    private static void assertSameValue(String value, Object expected, List<String> row) {
        switch (expected) {
            case null -> assertThat(value).as("%s", row).isEmpty();
            case Double floating
            when !Double.isFinite(floating) -> assertThat(value).as("%s", row).isEmpty();
            case Double floating ->
                assertThat(Double.parseDouble(value))
                        .as("%s", row)
                        .isCloseTo(floating, within(1e-11 * (1 + Math.abs(floating))));
            case Number exact -> assertThat(new BigDecimal(value)).as("%s", row).isEqualByComparingTo(exact.toString());
            case java.sql.Timestamp time -> assertSameValue(value, time.toLocalDateTime(), row);
            case LocalDateTime time ->
                assertThat(LocalDateTime.parse(value.contains("T") ? value : value + "T00:00"))
                        .as("%s", row)
                        .isEqualTo(time);
            default -> assertThat(value).as("%s", row).isEqualTo(expected.toString());
        }
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }
}
