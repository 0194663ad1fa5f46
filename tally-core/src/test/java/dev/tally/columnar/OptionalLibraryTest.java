package dev.tally.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.TallyException;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Runs a job in a JVM whose class path lacks some optional libraries.
class OptionalLibraryTest {
    @TempDir
    Path directory;

    /// Copies `args[0]` to `args[1]`, and prints the outcome.
    static final class CopyProgram {
        private CopyProgram() {}

        public static void main(String[] args) {
            try {
                Engine.local().run(Job.builder().input(args[0]).build(), Output.path(args[1]));
                System.out.print("copied");
            } catch (TallyException e) {
                System.out.print(e.getMessage());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            hardwood|zstd-jni|snappy|lz4|brotli|orc-|hadoop-client|fastexcel, in.csv, out.xlsx, copied
            snappy|lz4|brotli|orc-|fastexcel, in.parquet, out.parquet, copied
            hardwood,  in.parquet, out.csv,     needs the library dev.hardwood:hardwood-core
            snappy,    list.parquet, out.csv,   needs the library org.xerial.snappy:snappy-java
            zstd-jni,  in.csv,     out.parquet, needs the library com.github.luben:zstd-jni
            orc-core,  in.orc,     out.csv,     needs the library org.apache.orc:orc-core
            fastexcel, in.xlsx,    out.csv,     needs the library org.dhatim:fastexcel-reader
            """)
    void jobNeedsOnlyTheLibrariesOfItsFormats(String missingJars, String input, String output, String expectedOutcome)
            throws Exception {
        Path csv = Files.writeString(directory.resolve("in.csv"), "k,n\na,1\n");
        Engine.local().run(Job.builder().input(csv).build(), Output.path(directory.resolve("in.xlsx")));
        ColumnarFixtures.writeParquet(directory.resolve("in.parquet"), "select 1 as n", "");
        ColumnarFixtures.writeParquet(directory.resolve("list.parquet"), "select [1] as n", "");
        Files.copy(ColumnarFixtures.findResource("arrow-zlib.orc"), directory.resolve("in.orc"));
        String classPath = Stream.of("jdk.module.path", "surefire.test.class.path", "java.class.path")
                .flatMap(property -> Stream.of(System.getProperty(property, "").split(File.pathSeparator, -1)))
                .filter(entry -> !entry.isEmpty()
                        && !new File(entry).getName().matches("(" + missingJars + "|surefirebooter).*"))
                .collect(Collectors.joining(File.pathSeparator));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        CopyProgram.class.getName(),
                        input,
                        output)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains(expectedOutcome);
        assertThat(process.waitFor()).isZero();
    }
}
