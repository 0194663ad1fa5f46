package dev.tally.hadoop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class YarnDiagnosticsTest {
    @Test
    void causeOfFailedLaunchIsItsStandardError() {
        YarnDiagnostics diagnostics = YarnDiagnostics.parse("""
                [2027-01-08 03:35:04.078]Exception from container-launch.
                Container id: container_1799379228710_0005_01_000002
                Exit code: 1

                [2027-01-08 03:35:04.080]Container exited with a non-zero exit code 1. Error file: prelaunch.err.
                Last 4096 bytes of prelaunch.err :
                Last 4096 bytes of stderr :
                Error occurred during initialization of VM
                Initial heap size set to a larger value than the maximum heap size

                Task failed task_1799379228710_0005_m_000000
                """);
        assertThat(diagnostics.getCause())
                .isEqualTo("Initial heap size set to a larger value than the maximum heap size");
        assertThat(diagnostics.formatDetails()).isEqualTo("Task failed task_1799379228710_0005_m_000000\n");
    }

    @Test
    void causeWithoutOutputIsFirstLineOfReport() {
        assertThat(YarnDiagnostics.parse("AttemptID:attempt_1_0001_m_000000_3 Timed out after 600 secs\nTask failed")
                        .getCause())
                .endsWith("Timed out after 600 secs");
    }
}
