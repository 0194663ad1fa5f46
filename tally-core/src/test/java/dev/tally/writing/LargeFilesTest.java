package dev.tally.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.InputFormat;
import dev.tally.Job;
import dev.tally.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests outputs that are large enough to switch to direct I/O in aligned blocks.
class LargeFilesTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(ints = {8 << 20, (8 << 20) + 1, (12 << 20) - 1, 12 << 20, (21 << 20) + 77})
    void largeOutputEqualsInput(int size) throws IOException {
        Random random = new Random(size);
        byte[] text = new byte[size];
        for (int offset = 0; offset < size; offset++) {
            text[offset] = (byte) ((size - 1 - offset) % 1000 == 0 && offset > 0 ? '\n' : random.nextInt('a', 'z'));
        }
        Path input = Files.write(tempDirectory.resolve("in.txt"), text);
        Path output = tempDirectory.resolve("out.tsv");

        Engine.local()
                .run(
                        Job.builder()
                                .input(input)
                                .from(InputFormat.LINES)
                                .outputHeader(false)
                                .build(),
                        Output.path(output));

        assertThat(Files.mismatch(input, output)).isEqualTo(-1);
    }
}
