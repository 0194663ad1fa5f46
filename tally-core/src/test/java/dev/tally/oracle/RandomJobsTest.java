package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.BadRowException;
import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Input;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Checks that random jobs on random rows match the [ReferenceModel], with identical bytes under all settings,
/// and with the fast paths disabled.
class RandomJobsTest {
    @TempDir
    Path tempDirectory;

    private final List<Long> rowLineNumbers = new ArrayList<>();

    @AfterEach
    void enableFastPaths() {
        FastPath.setAllEnabled(true);
    }

    static LongStream listSmallSeeds() {
        return SeededRandom.getSeeds(250);
    }

    static LongStream listLargeSeeds() {
        return SeededRandom.getSeeds(25).map(seed -> ~seed);
    }

    @ParameterizedTest
    @MethodSource("listSmallSeeds")
    void smallInputInTinyChunksMatchesModel(long seed) throws IOException {
        SeededRandom random = new SeededRandom(seed);
        checkRandomJob(random, random.pickOneOf(1, 2, 10, 60, 200), List.of(1, 3, 7, 64, 1000));
    }

    @ParameterizedTest
    @MethodSource("listLargeSeeds")
    void inputLargerThanMemoryMatchesModel(long seed) throws IOException {
        SeededRandom random = new SeededRandom(seed);
        checkRandomJob(random, random.pickOneOf(2500, 6000), List.of(100, 4096, 100_000));
    }

    private void checkRandomJob(SeededRandom random, int rowCount, List<Integer> chunkSizes) throws IOException {
        List<ModelRow> rows = RandomRows.generateRows(random, rowCount);
        Path file = writeInput(rows, random.pickOneOf("\n", "\r\n"));
        RandomJob randomJob = new RandomJob(random);
        ReferenceModel model = new ReferenceModel(randomJob, rows);
        Job job = randomJob
                .getBuilder()
                .input(file)
                .to(Format.CSV)
                .outputHeader(false)
                .overwrite()
                .build();
        Job pipedJob = new Job(
                List.of(new Input.StreamInput("rows.csv", new ByteArrayInputStream(Files.readAllBytes(file)))),
                job.reading(),
                job.joins(),
                job.steps(),
                job.writing());

        Set<List<String>> distinctOutputs = new HashSet<>();
        for (int run = 0; run < 4; run++) {
            FastPath.setAllEnabled(run < 3);
            Settings settings = Settings.defaults().withTempDir(tempDirectory);
            if (run > 0) {
                settings = settings.withThreads(1 + random.nextInt(5))
                        .withChunkSize(random.pickFrom(chunkSizes))
                        .withMemory(random.pickOneOf(4L << 10, 32L << 10, 256L << 10, 64L << 20));
            }
            Engine engine = Engine.local(settings);
            Job selectedJob = run == 2 ? pipedJob : job;
            String description = job.steps() + " " + job.writing().part() + " " + settings;
            if (model.badRowIndexes.isEmpty()
                    || (randomJob.skipsBadRows && model.badRowIndexes.size() < rowLineNumbers.size())) {
                distinctOutputs.add(assertMatchesModel(engine, selectedJob, model, description));
            } else {
                assertThatExceptionOfType(BadRowException.class)
                        .as(description)
                        .isThrownBy(() -> runJob(engine, selectedJob, new ArrayList<>()))
                        .extracting(BadRowException::line)
                        .as(description)
                        .isEqualTo(rowLineNumbers.get(model.badRowIndexes.getFirst()));
            }
        }
        assertThat(distinctOutputs).hasSizeLessThan(2);
    }

    private Path writeInput(List<ModelRow> rows, String lineEnd) throws IOException {
        StringBuilder text = new StringBuilder(Csv.formatLine(RandomRows.COLUMNS) + lineEnd);
        long line = 2;
        for (ModelRow row : rows) {
            List<String> fields = RandomRows.COLUMNS.stream()
                    .map(name -> row.values.get(name).text())
                    .toList();
            String formatted = Csv.formatLine(fields) + lineEnd;
            text.append(formatted);
            rowLineNumbers.add(line);
            line += formatted.lines().count();
        }
        return Files.writeString(tempDirectory.resolve("rows.csv"), text);
    }

    /// Returns the content of each file that the job wrote.
    private List<String> assertMatchesModel(Engine engine, Job job, ReferenceModel model, String description)
            throws IOException {
        List<String> files = new ArrayList<>();
        Result result = runJob(engine, job, files);
        assertThat(result.rowsRead()).as(description).isEqualTo(rowLineNumbers.size());
        assertThat(result.rowsSkipped()).as(description).isEqualTo(model.badRowIndexes.size());
        assertThat(files)
                .as(description)
                .hasSizeGreaterThanOrEqualTo(model.rowsByPart.isEmpty() ? 0 : model.rowsByPart.lastKey() + 1);
        for (int part = 0; part < files.size(); part++) {
            List<List<String>> expected = model.rowsByPart.getOrDefault(part, List.of());
            List<List<String>> actual = Csv.parse(files.get(part));
            for (int row = 0; row < Math.min(expected.size(), actual.size()); row++) {
                assertThat(actual.get(row)).as("row %d of %s", row, description).isEqualTo(expected.get(row));
            }
            assertThat(actual.size()).as(description).isEqualTo(expected.size());
        }
        assertThat(result.rowsWritten())
                .as(description)
                .isEqualTo(
                        model.rowsByPart.values().stream().mapToLong(List::size).sum());
        assertThat(List.copyOf(
                        result.counters().getOrDefault("tallied", Map.of()).entrySet()))
                .as(description)
                .isEqualTo(model.counterValues.entrySet().stream()
                        .map(count -> Map.entry(count.getKey().text(), count.getValue()))
                        .toList());
        return files;
    }

    private Result runJob(Engine engine, Job job, List<String> files) throws IOException {
        if (job.writing().part() == null) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Result result = engine.run(job, Output.stream(bytes));
            files.add(bytes.toString(UTF_8));
            return result;
        }
        Path outputDirectory = tempDirectory.resolve("out");
        Result result = engine.run(job, Output.path(outputDirectory));
        for (Path file; Files.exists(file = outputDirectory.resolve("part-r-%05d".formatted(files.size()))); ) {
            files.add(Files.readString(file));
        }
        return result;
    }
}
