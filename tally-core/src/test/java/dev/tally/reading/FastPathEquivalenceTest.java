package dev.tally.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.InputFormat;
import dev.tally.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/// Tests the fast paths on lines and files that resemble the preceding ones, with occasional outliers.
class FastPathEquivalenceTest {
    private static final JsonFactory JSON = new JsonFactory();

    private static final List<String> TEMPLATES = List.of(
            "{\"a\":%s,\"skip\":%s,\"b\":{\"c\":%s}}",
            "{\"a\": %s, \"skip\": [%s, 1], \"b\": {\"c\": %s}} ",
            "{\"b\":{\"skip\":%s,\"c\":%s},\"a\":%s}",
            "{\"a\":%s,\"a\":%s,\"other\":{\"c\":%s}}",
            "{\"skip\":[],\"a name that is longer than forty bytes in all\":%s,\"a\":%s,\"b.d\":%s}",
            "{\"a\":%s,\"skip\":[{\"a\":%s},{\"a\":[%s,[]]},{}]}");

    private static final List<String> VALUES = List.of(
            "0",
            "-0",
            "12.50",
            "-1234567890.1234567890",
            "1e3",
            "null",
            "true",
            "false",
            "\"\"",
            "\"x\"",
            "\"a longer text, with } and :\"",
            "\"名字\"",
            "\"\\u540d \\\"q\\\" \\\\\"",
            "\"\\/\\b\\f\\n\\r\\t\\u00E9\\u0000\"",
            "\"\\ud83d\\ude00\"",
            "\"null\"");

    @TempDir
    Path tempDirectory;

    static IntStream listSeeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void jsonLinesMatchReferenceParser(int seed) throws IOException {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(List.of("{\"a\":1,\"b\":{\"c\":2},\"skip\":3}"));
        while (lines.size() < 4000) {
            String template = seed % 4 == 3
                    ? generateTemplate(random)
                    : TEMPLATES.get(random.nextInt(1 + seed % TEMPLATES.size()));
            StringBuilder line = new StringBuilder(template.formatted(
                    random.ints(12, 0, VALUES.size()).mapToObj(VALUES::get).toArray()));
            if (random.nextInt(5) == 0) {
                int offset = random.nextInt(line.length());
                line.replace(
                        offset,
                        offset + random.nextInt(2),
                        List.of("", "0", ".", "-", "\"", "\\", "\t", ",", "g").get(random.nextInt(9)));
            }
            lines.add(line.toString());
        }
        Path file = Files.write(tempDirectory.resolve("t.jsonl"), lines);
        List<String> columns = seed < 12 ? List.of("a", "b.c") : List.of("a", "b.c", "skip", "b");
        List<String> expected = lines.stream()
                .flatMap(line -> parseWithJackson(line, columns).stream())
                .toList();

        JobRunner.RunResult result = JobRunner.runWithEachSettings(
                JobRunner.LARGE_CHUNK_SETTINGS,
                () -> Job.builder().input(file).skipBadRows().select(String.join(", ", columns)));

        assertThat(result.joinRows()).isEqualTo(expected);
        assertThat(result.rowsSkipped()).isEqualTo(lines.size() - expected.size());
    }

    /// Returns a random subset of fields in random order, including a variable-length array and a dynamic key.
    private static String generateTemplate(Random random) {
        List<String> fields = new ArrayList<>(List.of(
                "\"a\":%s",
                "\"b\":{\"c\":%s}",
                "\"skip\":[" + String.join(",", Collections.nCopies(random.nextInt(5), "%s")) + "]",
                "\"map\":{\"k" + random.nextInt(1000) + "\":%s}",
                "\"c\":%s"));
        Collections.shuffle(fields, random);
        return "{" + String.join(",", fields.subList(0, random.nextInt(fields.size() + 1))) + "}";
    }

    @Test
    void fieldUnderEmptyKeyIsDistinctFromTopLevelField() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("t.jsonl"), "{\"x\":1,\"\":{\"x\":[2]}}\n".repeat(3));
        assertThat(JobRunner.runOnce(Job.builder().input(file)).joinRows()).containsExactly("1|[2]", "1|[2]", "1|[2]");
    }

    @Test
    void dynamicKeysDoNotAffectOtherFields() throws IOException {
        List<String> lines = IntStream.range(0, 60_000)
                .mapToObj(i -> "{\"u%d\":{\"v\":7},\"v\":1,\"m\":{\"k%d\":2}}".formatted(i, i % 30_000))
                .toList();
        Path file = Files.write(tempDirectory.resolve("t.jsonl"), lines);
        assertThat(JobRunner.runOnce(Job.builder().input(file).agg("sum(v), sum(m.k3), sum(u5.v)"))
                        .joinRows())
                .containsExactly("60000|4|7");
    }

    private static Optional<String> parseWithJackson(String line, List<String> columns) {
        Deque<Integer> openOffsets = new ArrayDeque<>(List.of(0));
        Map<String, String> valuesByPath = new HashMap<>();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
            boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
            while (isObject && !parser.streamReadContext().inRoot()) {
                JsonToken token = parser.nextToken();
                int offset = (int) parser.currentTokenLocation().getCharOffset();
                String path = parser.streamReadContext().pathAsPointer().toString();
                if (token.isStructStart()) {
                    openOffsets.push(offset);
                } else if (token.isStructEnd()) {
                    valuesByPath.put(path, line.substring(openOffsets.pop(), offset + 1));
                } else if (token.isScalarValue()) {
                    valuesByPath.put(
                            path,
                            token == JsonToken.VALUE_NULL
                                    ? ""
                                    : parser.getString().replaceAll("\\p{Cs}", "\uFFFD"));
                }
            }
            return isObject && parser.nextToken() == null
                    ? Optional.of(columns.stream()
                            .map(column -> valuesByPath.getOrDefault("/" + column.replace('.', '/'), ""))
                            .collect(Collectors.joining("|")))
                    : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"éñǽ ab", "Москва ab", "名字陈 ab", "é名М😀 ab", "がなア東、 ab", "서울힣 αά ab"})
    void malformedUtf8InValidTextIsBadRow(String alphabet) throws IOException {
        Random random = new Random(1);
        int[] characters = alphabet.codePoints().toArray();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 20_000; row++) {
            StringBuilder text = new StringBuilder("x");
            random.ints(1 + random.nextInt(20), 0, characters.length).forEach(i -> text.appendCodePoint(characters[i]));
            byte[] line = text.append("x").toString().getBytes(UTF_8);
            // Rare enough that many chunks contain only one corrupted byte.
            if (random.nextInt(200) == 0) {
                line[random.nextInt(1, line.length)] = (byte) random.nextInt('a', 256);
            }
            bytes.write(line);
            bytes.write('\n');
            try {
                expected.add(UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString());
            } catch (CharacterCodingException e) {
                // A malformed row is expected to be skipped.
            }
        }
        Path file = Files.write(tempDirectory.resolve("t.txt"), bytes.toByteArray());

        JobRunner.RunResult result = JobRunner.runWithEachSettings(
                JobRunner.LARGE_CHUNK_SETTINGS,
                () -> Job.builder().input(file).from(InputFormat.LINES).skipBadRows());

        assertThat(result.joinRows()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"かがか", "가각가", "αάα", "иий"})
    void nfdKeyGroupsWithNfcKeys(String key) throws IOException {
        String composed = (key + ",1\n").repeat(20_000);
        Path file = Files.writeString(
                tempDirectory.resolve("t.csv"),
                "k,v\n" + composed + Normalizer.normalize(key, Normalizer.Form.NFD) + ",1\n" + composed);
        assertThat(JobRunner.runOnce(Job.builder().input(file).by("k")).joinRows())
                .containsExactly(key + "|40001");
    }

    @Test
    void filesWithSameHeaderAreSniffedIndividually() throws IOException {
        Files.writeString(tempDirectory.resolve("1.csv"), "k;v\na;1.5\n");
        Files.writeString(tempDirectory.resolve("2.csv"), "k;v\r\nb;2\r\n");
        Files.writeString(tempDirectory.resolve("3.csv"), "k;v\n\"c\nd\";3\n");
        Files.writeString(tempDirectory.resolve("4.csv"), "k;v;w\ne;4;0\n");
        Files.writeString(tempDirectory.resolve("5.csv"), "k;v\n");
        Job.Builder job = Job.builder().input(tempDirectory).select("k, v + 0");
        assertThat(JobRunner.runOnce(job).joinRows()).containsExactly("a|1.5", "b|2", "c\nd|3", "e|4");

        Files.writeString(tempDirectory.resolve("6.csv"), "k;v\nf;x\n");
        assertThat(JobRunner.runOnce(job).error()).contains("6.csv:2:");

        Files.writeString(tempDirectory.resolve("6.csv"), "k;v\nf;0,5\n");
        assertThat(JobRunner.runOnce(job).error()).contains("disagree on the decimal mark");
    }
}
