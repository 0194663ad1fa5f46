package dev.tally.writing;

import static dev.tally.writing.OutputFixtures.createJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.TallyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedOutputTest {
    @TempDir
    Path tempDirectory;

    private Path writeOutput(Job.Builder job) {
        Engine.local().run(job.build(), Output.path(tempDirectory + "/out/"));
        return tempDirectory.resolve("out");
    }

    @Test
    void partsAreSortedAndUnusedLowerPartsAreEmpty() {
        Path outputDirectory =
                writeOutput(createJob(List.of("2", "0", "2")).part("x").sort("n desc"));
        assertThat(outputDirectory.toFile().list())
                .containsExactlyInAnyOrder("_SUCCESS", "part-r-00000", "part-r-00001", "part-r-00002");
        assertThat(outputDirectory.resolve("part-r-00001")).isEmptyFile();
        assertThat(outputDirectory.resolve("part-r-00002")).hasContent("2\t2\n2\t0\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "10000", "1.5", "", "../0"})
    void invalidPartNumberFailsEvenWhenSkippingBadRows(String part) {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() ->
                        writeOutput(createJob(List.of("0", part)).part("x").skipBadRows()));
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void emptyResultWritesPartFileAndSuccessMarker() {
        assertThat(writeOutput(createJob(List.of("a")).top(0)).toFile().list())
                .containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
    }

    @Test
    void partitionValuesMapToDistinctChildDirectories() throws IOException {
        List<String> values = List.of(
                "..",
                ".",
                "../../up",
                "/root",
                "a/b",
                "a%2Fb",
                "a\\b",
                "",
                "__HIVE_DEFAULT_PARTITION__",
                "a=b",
                "\0",
                "two\nlines",
                "_SUCCESS",
                " ",
                "a ",
                "a",
                "*",
                "C:",
                "%",
                "\\N");
        Path outputDirectory = writeOutput(createJob(values).partitionBy("x"));
        assertThat(tempDirectory.toFile().list()).containsExactly("out");
        try (Stream<Path> files = Files.walk(outputDirectory)) {
            assertThat(files.filter(file -> file.endsWith("part-r-00000")))
                    .hasSameSizeAs(values)
                    .allMatch(file -> file.getParent().getParent().equals(outputDirectory));
        }
        assertThat(OutputFixtures.readBack(Job.builder().input(outputDirectory).sort("c1")))
                .isEqualTo(values);
    }

    @Test
    void duckDbReadsPartitionDirectories() throws Exception {
        List<String> values = List.of("a/b", "50%", "k=v", "plain");
        Path outputDirectory =
                writeOutput(createJob(values).partitionBy("x").to(Format.CSV).outputHeader(true));
        assertThat(OutputFixtures.queryDuckDb("select x from read_csv('" + outputDirectory
                        + "/*/part-*', hive_partitioning = true) order by n"))
                .isEqualTo(values);
    }

    @Test
    void partitionValueOverFileNameLimitIsRejected() {
        assertThatExceptionOfType(TallyException.class)
                .isThrownBy(() ->
                        writeOutput(createJob(List.of("a", "b".repeat(300))).partitionBy("x")))
                .withMessageContaining("x=bbb");
        assertThat(tempDirectory).isEmptyDirectory();
    }
}
