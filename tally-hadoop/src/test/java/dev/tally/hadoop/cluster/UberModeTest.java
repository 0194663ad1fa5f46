package dev.tally.hadoop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UberModeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | mapreduce.job.queuename=reports
            true  | mapreduce.map.memory.mb=1536
            true  | mapreduce.map.java.opts=-Xmx900m
            false | mapreduce.map.memory.mb=1536 mapreduce.task.io.sort.mb=800
            false | mapreduce.reduce.memory.mb=2048
            false | mapreduce.reduce.java.opts=-Xmx4g
            false | mapreduce.map.java.opts=-Dproperty=1
            false | mapreduce.map.env=NAME=1
            false | yarn.app.mapreduce.am.command-opts=-Xmx300m
            false | mapreduce.job.ubertask.enable=false
            """)
    void isEnabledOnlyIfTasksKeepTheirSettings(boolean expected, String properties) {
        JobConf job = new JobConf();
        for (String property : properties.split(" ")) {
            job.set(property.split("=", 2)[0], property.split("=", 2)[1]);
        }
        assertThat(new UberMode(job).enableIfSuitable(job, 2, 1, 1000)).isEqualTo(expected);
        assertThat(job.getBoolean("mapreduce.job.ubertask.enable", false)).isEqualTo(expected);
    }

    @Test
    void applicationMasterGetsHeapOfTasks() {
        JobConf job = new JobConf();
        job.set("mapreduce.map.memory.mb", "1536");
        assertThat(new UberMode(job).enableIfSuitable(job, 1, 0, 1000)).isTrue();
        assertThat(job.get("yarn.app.mapreduce.am.command-opts")).isEqualTo("-Xmx1229m");
    }
}
