package dev.tally.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares the scanner with a character-at-a-time reference parser, on random valid and malformed delimited text.
class CsvGrammarTest {
    private static final int COLUMN_COUNT = 3;
    private static final List<String> LINE_ENDS = List.of("\n", "\n", "\r\n", "\r");

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "::", "¦"})
    void randomTextMatchesReferenceParser(String delimiter, @TempDir Path tempDirectory) throws IOException {
        for (int seed = 0; seed < 25; seed++) {
            String text = generateText(new Random(31L * seed + delimiter.hashCode()), delimiter);
            Path file = Files.writeString(tempDirectory.resolve(seed + ".txt"), text);
            boolean piped = seed % 3 == 0;
            JobRunner.RunResult result = JobRunner.runWithEachSettings(JobRunner.TINY_CHUNK_SETTINGS, () -> {
                Job.Builder job = Job.builder()
                        .delimiter(delimiter)
                        .header(false)
                        .columns("x,y,z")
                        .skipBadRows();
                return piped ? job.input("in", new ByteArrayInputStream(text.getBytes(UTF_8))) : job.input(file);
            });
            ReferenceParser reference = new ReferenceParser(text, delimiter);
            assertThat(result.error()).as(text).isEmpty();
            assertThat(result.values()).as(text).isEqualTo(reference.rows);
            assertThat(result.rowsSkipped()).as(text).isEqualTo(reference.badRowCount);
        }
    }

    /// The text is like program output: one line terminator, no padding and few errors. The output must also
    /// round-trip.
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void regularTextMatchesReferenceParser(String lineEnd, @TempDir Path tempDirectory) throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            String text = generateRegularText(new Random(seed * 7919L + lineEnd.length()), lineEnd, seed % 2 == 0);
            Path file = Files.writeString(tempDirectory.resolve(seed + ".csv"), text);
            Supplier<Job.Builder> job =
                    () -> Job.builder().input(file).delimiter(",").header(false).columns("x,y,z");
            ReferenceParser reference = new ReferenceParser(text, ",");
            JobRunner.RunResult result = JobRunner.runWithEachSettings(
                    JobRunner.LARGE_CHUNK_SETTINGS, () -> job.get().skipBadRows());
            assertThat(result.values()).isEqualTo(reference.rows);
            assertThat(result.rowsSkipped()).isEqualTo(reference.badRowCount);

            ByteArrayOutputStream written = new ByteArrayOutputStream();
            Engine.local()
                    .run(
                            job.get()
                                    .skipBadRows()
                                    .to(Format.CSV)
                                    .outputHeader(false)
                                    .build(),
                            Output.stream(written));
            assertThat(new ReferenceParser(written.toString(UTF_8), ",").rows).isEqualTo(reference.rows);

            if (reference.badRowCount == 0) {
                Files.writeString(file, text + "short" + lineEnd);
                assertThat(JobRunner.runWithEachSettings(JobRunner.LARGE_CHUNK_SETTINGS, job)
                                .error())
                        .contains(".csv:" + (text.lines().count() + 1) + ":");
            }
        }
    }

    private static String generateRegularText(Random random, String lineEnd, boolean injectErrors) {
        List<String> allFragments =
                List.of("a", "12", "a longer piece", "语", " ", "\\N", ",", "\"", "\n", "\r\n", "\t");
        List<String> fragments = allFragments.subList(0, random.nextInt(4, allFragments.size() + 1));
        List<String> errorFragments = List.of("\"", ",", lineEnd, "\r", " ", "\t");
        int quotedTenths = random.nextInt(11);
        StringBuilder text = new StringBuilder();
        for (int field = 1; field <= 1500 * COLUMN_COUNT; field++) {
            text.append(
                    random.nextInt(10) < quotedTenths
                            ? '"' + joinRandomFragments(random, fragments).replace("\"", "\"\"") + '"'
                            : joinRandomFragments(random, allFragments.subList(0, 4)));
            text.append(
                    injectErrors && random.nextInt(1000) == 0
                            ? errorFragments.get(random.nextInt(errorFragments.size()))
                            : "");
            text.append(field % COLUMN_COUNT == 0 ? lineEnd : ",");
        }
        return text.toString();
    }

    private static String generateText(Random random, String delimiter) {
        List<String> plain = List.of("a", "bc", "12", " ", "é", "语", "\\N", "a field that is longer than a word");
        List<String> special = List.of("\"", delimiter, "\n", "\r\n", "\r", "a", " ");
        StringBuilder text = new StringBuilder();
        for (int row = random.nextInt(12); row >= 0; row--) {
            for (int field = random.nextInt(8) == 0 ? random.nextInt(5) : COLUMN_COUNT - 1; field >= 0; field--) {
                int kind = random.nextInt(20);
                if (kind < 6) {
                    String padding = kind == 0 ? " " : "";
                    text.append(
                            padding + '"' + joinRandomFragments(random, special).replace("\"", "\"\"") + '"' + padding);
                } else {
                    text.append(joinRandomFragments(random, kind == 6 ? special : plain));
                }
                text.append(field > 0 ? delimiter : "");
            }
            text.append(row > 0 || random.nextBoolean() ? LINE_ENDS.get(random.nextInt(LINE_ENDS.size())) : "");
        }
        return text.toString();
    }

    private static String joinRandomFragments(Random random, List<String> fragments) {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(4); count > 0; count--) {
            text.append(fragments.get(random.nextInt(fragments.size())));
        }
        return text.toString();
    }

    /// An opening quote without a valid closing quote is an ordinary character, and makes the row a bad row.
    private static final class ReferenceParser {
        private static final String NULL_SENTINEL = "\0";

        final List<List<String>> rows = new ArrayList<>();
        long badRowCount;

        private final String text;
        private final String delimiter;
        private int position;
        private boolean malformed;
        private boolean blank;

        ReferenceParser(String text, String delimiter) {
            this.text = text + "\n";
            this.delimiter = delimiter;
            while (position < this.text.length()) {
                parseRow();
            }
        }

        private void parseRow() {
            malformed = false;
            blank = true;
            List<String> fields = new ArrayList<>(List.of(parseField()));
            while (text.startsWith(delimiter, position)) {
                position += delimiter.length();
                fields.add(parseField());
            }
            position += text.startsWith("\r\n", position) ? 2 : 1;
            while (fields.size() > COLUMN_COUNT && fields.getLast().isEmpty()) {
                fields.removeLast();
            }
            if (!blank && (malformed || fields.size() != COLUMN_COUNT)) {
                badRowCount++;
            } else if (!blank) {
                rows.add(fields.stream()
                        .map(field -> field.equals(NULL_SENTINEL) ? "" : field)
                        .toList());
            }
        }

        private String parseField() {
            int start = skipSpaces(position);
            if (text.charAt(start) == '"') {
                blank = false;
                StringBuilder field = new StringBuilder();
                int next = start + 1;
                while (next < text.length() && (text.charAt(next) != '"' || text.startsWith("\"\"", next))) {
                    field.append(text.charAt(next));
                    next += text.charAt(next) == '"' ? 2 : 1;
                }
                if (next < text.length() && isFieldEnd(skipSpaces(next + 1))) {
                    position = skipSpaces(next + 1);
                    return field.toString();
                }
                malformed = true;
            }
            position = start;
            while (!isFieldEnd(position)) {
                position++;
            }
            blank &= position == start;
            String field = text.substring(start, position).strip();
            return field.equals("\\N") ? NULL_SENTINEL : field;
        }

        private int skipSpaces(int index) {
            return text.charAt(index) == ' ' ? skipSpaces(index + 1) : index;
        }

        private boolean isFieldEnd(int index) {
            return text.charAt(index) == '\n' || text.charAt(index) == '\r' || text.startsWith(delimiter, index);
        }
    }
}
