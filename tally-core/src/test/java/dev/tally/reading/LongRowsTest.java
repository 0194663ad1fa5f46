package dev.tally.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Rows that need reservations, with a budget that holds one at a time.
@Timeout(120)
class LongRowsTest {
    private static final int FILE_COUNT = 3;
    private static final int ROWS_PER_FILE = 4000;

    @ParameterizedTest
    @CsvSource({"csv, ' '", "csv, '\n'", "csv.gz, ' '", "csv.gz, '\n'"})
    void everyRowIsReadOnceAndInOrder(String extension, String separator, @TempDir Path directory) throws IOException {
        List<String> expected = new ArrayList<>();
        for (int file = 0; file < FILE_COUNT; file++) {
            StringBuilder csv = new StringBuilder("id,text\n");
            for (int row = 0; row < ROWS_PER_FILE; row++) {
                String text = row % 1000 >= 998 ? ("x".repeat(99) + separator).repeat(4000 + 4 * row) : "short";
                csv.append(expected.size()).append(",\"").append(text).append("\"\n");
                expected.add(expected.size() + ":" + text.length());
            }
            OutputStream stored = Files.newOutputStream(directory.resolve(file + "." + extension));
            try (OutputStream out = extension.endsWith("gz") ? new GZIPOutputStream(stored) : stored) {
                out.write(csv.toString().getBytes(UTF_8));
            }
        }
        Job.Builder job = Job.builder().input(directory.toString()).select("id || ':' || length(text) as row");

        assertThat(collectRows(job.build(), 4)).isEqualTo(expected);
        assertThat(collectRows(job.sort("id").build(), 4)).isEqualTo(expected);
    }

    @Test
    void streamingWindowKeepsItsOrderWhenPipelinesAreReplaced() {
        StringBuilder csv = new StringBuilder("id,text\n");
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 20_000; row++) {
            csv.append(row)
                    .append(',')
                    .append("x".repeat(row % 2000 == 1999 ? 600_000 : 1))
                    .append('\n');
            expected.add(row + ":" + (row + 1));
        }
        Job job = Job.builder()
                .input("in.csv", new ByteArrayInputStream(csv.toString().getBytes(UTF_8)))
                .select("id || ':' || row_number() over () as row")
                .build();

        assertThat(collectRows(job, 1)).isEqualTo(expected);
    }

    private static List<String> collectRows(Job job, int threadCount) {
        List<String> rows = new ArrayList<>();
        Engine.local(Settings.defaults().withMemory(1 << 20).withThreads(threadCount))
                .run(job, Output.rows(row -> rows.add(row.get("row"))));
        return rows;
    }
}
