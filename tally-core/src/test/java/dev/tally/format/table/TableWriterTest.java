package dev.tally.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.format.io.FormattedValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableWriterTest {
    private static final TableStyle SCREEN_STYLE = new TableStyle(true, true, 30, false, false, List.of());
    private static final TableStyle FULL_STYLE = new TableStyle(true, false, 30, false, false, List.of());

    @Test
    void alignsByDisplayWidthAndDecimalPoint() throws IOException {
        assertThat(renderTable(SCREEN_STYLE, "name|n", "张三|1,200.5", "👩‍🔬|-3", "e\u0301|0.125", "\033\u202E|n/a"))
                .isEqualTo("""
                name          n
                ────  ─────────
                张三  1,200.5
                👩‍🔬       -3
                e\u0301         0.125
                ␛�          n/a
                """);
    }

    @Test
    void screenTableShowsHeadAndTailOfLongResult() throws IOException {
        List<String> lines = renderTable(SCREEN_STYLE, generateSequence(1500))
                .lines()
                .map(String::strip)
                .toList();
        assertThat(lines).hasSize(43).endsWith("1500");
        assertThat(lines).containsSequence("20", "… 1,460 more rows; to see all, add: --to table | less -S", "1481");
        assertThat(renderTable(SCREEN_STYLE, generateSequence(100)).lines()).hasSize(102);
    }

    @Test
    void screenTableTruncatesTextButNotNumbers() throws IOException {
        assertThat(renderTable(SCREEN_STYLE, "a|n|b", "字".repeat(30) + "|1234567890123456|more"))
                .isEqualTo("""
                a                            n
                ────────────  ────────────────
                字字字字字…   1234567890123456
                2 of 3 columns; to see all, add: --to table | less -S
                """);
    }

    @Test
    void fullTableOmitsNothing() throws IOException {
        assertThat(renderTable(FULL_STYLE, "a", "x".repeat(500))).contains("x".repeat(500));
        assertThat(renderTable(FULL_STYLE, generateSequence(100_000))
                        .lines()
                        .skip(2)
                        .map(String::strip)
                        .toList())
                .isEqualTo(List.of(generateSequence(100_000)).subList(1, 100_001));
    }

    @Test
    void chartUsesFirstNumericSortColumn() throws IOException {
        TableStyle chart = new TableStyle(false, true, 22, false, true, List.of(0, 1));
        assertThat(renderTable(chart, "k|n|m", "a|8|1", "b|2|1", "c|0|1", "d|-4|1"))
                .isEqualTo("""
                a   8  1      ████████
                b   2  1      ██
                c   0  1
                d  -4  1  ████
                """);
    }

    private static String[] generateSequence(int rowCount) {
        return IntStream.rangeClosed(0, rowCount).mapToObj(Integer::toString).toArray(String[]::new);
    }

    private static String renderTable(TableStyle style, String... lines) throws IOException {
        var out = new ByteArrayOutputStream();
        var table = new TableWriter(out, List.of(lines[0].split("\\|")), style);
        for (String line : List.of(lines).subList(1, lines.length)) {
            table.writeRow(Stream.of(line.split("\\|"))
                    .map(text ->
                            FormattedValue.ofUntyped(text, text.matches("-?[\\d,.]+") ? text.replace(",", "") : ""))
                    .toList());
        }
        table.finish();
        return out.toString(UTF_8);
    }
}
