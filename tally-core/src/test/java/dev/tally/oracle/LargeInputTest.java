package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares results with the JDK's collections, on enough rows to trigger input sampling and to disable partial
/// aggregation.
class LargeInputTest {
    private static final int ROW_COUNT = 300_000;

    @TempDir
    Path tempDirectory;

    enum KeyDistribution {
        RANDOM,
        SORTED,
        REVERSED,
        NEARLY_ALL_EQUAL
    }

    private record InputRow(long key, int id) {
        @Override
        public String toString() {
            return key + "," + id;
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortTopNAndGroupByMatchJdkCollections(KeyDistribution distribution) throws IOException {
        SeededRandom random = new SeededRandom(distribution.ordinal());
        List<InputRow> lines = IntStream.range(0, ROW_COUNT)
                .mapToObj(id -> new InputRow(
                        1_000_000_007L
                                * switch (distribution) {
                                    case RANDOM -> random.nextInt(20 * ROW_COUNT) - 10 * ROW_COUNT;
                                    case SORTED -> id / 3;
                                    case REVERSED -> ROW_COUNT - id;
                                    case NEARLY_ALL_EQUAL -> random.nextOneIn(1000) ? id : ROW_COUNT / 2;
                                },
                        id))
                .toList();
        Path file = Files.writeString(tempDirectory.resolve("many.csv"), "key,id\n" + joinLines(lines.stream()));

        List<InputRow> sorted = lines.stream()
                .sorted(Comparator.comparing(InputRow::key).reversed())
                .toList();
        assertOutputEquals(Job.builder().input(file).sort("key desc"), sorted.stream());

        assertOutputEquals(
                Job.builder().input(file).sort("(id % 3) || ' of three long labels', key desc"),
                sorted.stream().sorted(Comparator.comparing(line -> line.id % 3)));
        TreeMap<Long, List<InputRow>> groups =
                lines.stream().collect(groupingBy(InputRow::key, TreeMap::new, toList()));
        assertOutputEquals(
                Job.builder().input(file).by("key").agg("sum(id), count(distinct id), last(id)"),
                groups.values().stream()
                        .map(group -> group.getFirst().key + ","
                                + group.stream().mapToLong(InputRow::id).sum() + "," + group.size() + ","
                                + group.getLast().id));
        assertOutputEquals(
                Job.builder().input(file).sort("id desc").per("key").top(1).select("key, id"),
                groups.values().stream().map(List::getLast));
        assertOutputEquals(
                Job.builder().input(file).qualify("row_number() over (partition by key) = 1"),
                groups.values().stream().map(List::getFirst).sorted(Comparator.comparing(InputRow::id)));
        assertOutputEquals(
                Job.builder().input(file).sort("id desc").per("key").top(2).select("key, id"),
                groups.values().stream()
                        .flatMap(group -> group.reversed().stream().limit(2)));
        assertOutputEquals(
                Job.builder()
                        .input(file)
                        .sort("id % 2")
                        .per("key")
                        .top(1)
                        .ties()
                        .select("key, id"),
                groups.values().stream().flatMap(group -> {
                    int min = group.stream().mapToInt(line -> line.id % 2).min().orElseThrow();
                    return group.stream().filter(line -> line.id % 2 == min);
                }));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 700, ROW_COUNT})
    void stringAggKeepsInputOrderAcrossThreads(int keyCount) throws IOException {
        SeededRandom random = new SeededRandom(keyCount);
        StringBuilder text = new StringBuilder("key,value\n");
        TreeMap<Integer, List<String>> groups = new TreeMap<>();
        for (int row = 0; row < ROW_COUNT; row++) {
            int key = random.nextInt(keyCount);
            int paddingLength = random.nextOneIn(200) ? 200 + random.nextInt(100) : 0;
            String value = random.nextOneIn(10) ? "" : "v" + row + "x".repeat(paddingLength);
            text.append(key).append(',').append(value).append('\n');
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
        }
        Path file = Files.writeString(tempDirectory.resolve("values.csv"), text);
        assertOutputEquals(
                Job.builder().input(file).by("key").agg("count(*), string_agg(value, '--')"),
                groups.entrySet().stream()
                        .map(group -> group.getKey() + "," + group.getValue().size() + ","
                                + group.getValue().stream()
                                        .filter(value -> !value.isEmpty())
                                        .collect(joining("--"))));
    }

    @Test
    void describeWeighsManyRepeatedValues() throws IOException {
        SeededRandom random = new SeededRandom(1);
        // The low half of the range has most of the repeats, so a wrong weight moves the median.
        int[] values = IntStream.range(0, ROW_COUNT + 1)
                .map(_ -> random.nextInt(1 + random.nextInt(ROW_COUNT)))
                .toArray();
        Path file = Files.writeString(
                tempDirectory.resolve("values.csv"),
                "value\n" + joinLines(Arrays.stream(values).boxed()));
        Arrays.sort(values);
        assertOutputEquals(
                Job.builder().input(file).describe().select("count, \"distinct\", min, max, median"),
                Stream.of(values.length + "," + Arrays.stream(values).distinct().count() + "," + values[0] + ","
                        + values[ROW_COUNT] + "," + values[ROW_COUNT / 2]));
    }

    private static String joinLines(Stream<?> rows) {
        return rows.map(row -> row + "\n").collect(joining());
    }

    private void assertOutputEquals(Job.Builder job, Stream<?> expectedRows) {
        byte[] expected = joinLines(expectedRows).getBytes(UTF_8);
        for (long memory : new long[] {1 << 20, 512 << 20}) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Engine.local(Settings.defaults().withThreads(2).withMemory(memory).withTempDir(tempDirectory))
                    .run(job.to(Format.CSV).outputHeader(false).build(), Output.stream(bytes));
            assertThat(Arrays.mismatch(bytes.toByteArray(), expected))
                    .as(
                            "the first wrong byte of %s in %d bytes of memory",
                            job.build().steps(), memory)
                    .isEqualTo(-1);
        }
    }
}
