package dev.tally.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverwritePartitionsTest {
    @TempDir
    Path table;

    private void writePartitions(String rows, String keys) {
        Job job = Job.builder()
                .input("rows", new ByteArrayInputStream(("y,m,v\n" + rows).getBytes(UTF_8)))
                .partitionBy(keys)
                .overwritePartitions()
                .build();
        Engine.local(Settings.defaults()).run(job, new Output.PathOutput(table.toString()));
    }

    @Test
    void onlyThePartitionsOfTheResultAreReplaced() {
        writePartitions("1,1,10\n1,2,20\n2,1,30\n", "y, m");
        writePartitions("1,2,21\n3,1,40\n", "y, m");
        assertThat(table.resolve("y=1/m=1/part-r-00000")).hasContent("10");
        assertThat(table.resolve("y=1/m=2/part-r-00000")).hasContent("21");
        assertThat(table.resolve("y=2/m=1/part-r-00000")).hasContent("30");
        assertThat(table.resolve("y=3/m=1/part-r-00000")).hasContent("40");
        assertThat(table).isDirectoryNotContaining("glob:**/.tally-*");
    }

    @Test
    void differentPartitionColumnsLeaveTheTableUnchanged() {
        writePartitions("1,1,10\n", "y, m");
        for (String keys : new String[] {"y", "m, y"}) {
            assertThatThrownBy(() -> writePartitions("1,1,11\n", keys))
                    .hasMessageContaining("does not match the partition columns");
        }
        assertThat(table.resolve("y=1/m=1/part-r-00000")).hasContent("10");
    }
}
