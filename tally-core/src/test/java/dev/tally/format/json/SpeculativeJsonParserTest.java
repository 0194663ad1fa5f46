package dev.tally.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.ColumnMapping;
import dev.tally.format.text.FileFormat;
import dev.tally.util.FastPath;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares the scanner with and without speculation, on everything that it reports about each row.
class SpeculativeJsonParserTest {
    private static final List<String> FIELDS = List.of("a", "b", "b.a", "名", "c.a.b");
    private static final List<String> NAMES =
            List.of("a", "a", "b", "b", "c", "A", " a", "b.a", "c.a", "名", "\\u540d", "\\u0061", "\\ud83d", "");
    private static final List<String> SCALARS = List.of(
            "1",
            "-0.5e+3",
            "null",
            "true",
            "NaN",
            "\"\"",
            "\"x\"",
            "\"é名字, and more than 16 bytes\"",
            "\"e\u0301\"",
            "\"\\ud83d\\ude00\\n\"",
            "\"\\ude00\\ud83d\\t\"");
    private static final List<String> LINE_ENDS =
            List.of("\n", "\n", "\r\n", "\r", " \n", "\n\n", "\n\u3000\n", "\n#\n");

    @AfterEach
    void enableFastPaths() {
        FastPath.setAllEnabled(true);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void speculationChangesNoRow(int seed) {
        Random random = new Random(seed);
        PaddedByteBuffer text = new PaddedByteBuffer();
        text.add('\n');
        for (int line = 0; line < 5000; line++) {
            int start = text.size;
            text.add(createObject(random, 0, seed / 4 * 5000));
            if (random.nextInt(20) == 0) {
                text.bytes[random.nextInt(start, text.size)] = (byte) random.nextInt(256);
            }
            text.add(LINE_ENDS.get(random.nextInt(LINE_ENDS.size())));
        }
        FastPath.setAllEnabled(false);
        List<String> expected = scanRows(text, seed);
        FastPath.setAllEnabled(true);
        assertThat(scanRows(text, seed)).hasSizeGreaterThan(4000).containsExactlyElementsOf(expected);
        if (seed % 4 != 0) {
            assertThat(FastPath.getUsedPaths()).contains(FastPath.JSON_MEMBER_SKIPPING);
        }
    }

    private static String createObject(Random random, int depth, int dataKeyCount) {
        StringJoiner members = new StringJoiner(random.nextInt(9) == 0 ? " ,\t" : ",", "{", "}");
        for (int count = random.nextInt(4); count > 0; count--) {
            String name = dataKeyCount > 0 && random.nextBoolean()
                    ? "k" + random.nextInt(dataKeyCount)
                    : NAMES.get(random.nextInt(random.nextInt(4) == 0 ? NAMES.size() : 5));
            members.add("\"" + name + "\":" + createValue(random, depth + 1, dataKeyCount));
        }
        return members.toString();
    }

    private static String createValue(Random random, int depth, int dataKeyCount) {
        return switch (depth > 3 ? 9 : random.nextInt(10)) {
            case 0, 1 -> createObject(random, depth, dataKeyCount);
            case 2 -> "[" + createValue(random, depth + 1, dataKeyCount) + (random.nextBoolean() ? ", []]" : "]");
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    private static List<String> scanRows(PaddedByteBuffer text, int seed) {
        boolean readsAll = seed % 2 == 0;
        List<Integer> fields = readsAll ? List.of(0, 1, 2, 3, 4) : List.of(2, 4);
        JsonScanner scanner = new JsonScanner(
                new FileFormat.JsonLines(FIELDS, FIELDS.size(), Set.of(seed % 3), seed % 4 == 0, '#'), 100);
        scanner.comment = '#';
        scanner.setMapping(new ColumnMapping(fields, List.of()));
        PaddedByteBuffer copy = new PaddedByteBuffer();
        copy.add(text.bytes, 0, text.size);
        List<String> rows = new ArrayList<>(List.of(scanner.tokenize(Chunk.of(copy, true)) + " bytes"));
        assertThat(scanner.getLineCount()).isEqualTo(LineTerminators.countLines(text.bytes, 1, text.size));
        for (int count; (count = scanner.nextBatch()) > 0; ) {
            for (int row = 0; row < count; row++) {
                StringBuilder description = new StringBuilder(
                        scanner.getRowStart(row) + "-" + scanner.getRowEnd(row) + " " + scanner.getRowError(row));
                for (int column = 0; scanner.getRowError(row) == null && column < fields.size(); column++) {
                    BytesVector values = (BytesVector) scanner.getColumn(column, scanner.selectFirst(count));
                    description.append(List.of(values.getString(row), values.isNull(row), values.isLiteral(row)));
                }
                rows.add(description.toString());
            }
        }
        return rows;
    }
}
