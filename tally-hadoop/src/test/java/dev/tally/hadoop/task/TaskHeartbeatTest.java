package dev.tally.hadoop.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.concurrent.WorkerGroup;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TaskHeartbeatTest {
    private static final int REPORT_COUNT = 20;

    @Test
    void busyWorkerKeepsReportingWhileTaskThreadWaits() {
        CountDownLatch reports = new CountDownLatch(REPORT_COUNT);
        try (var _ = new TaskHeartbeat(Duration.ofMillis(5), reports::countDown)) {
            WorkerGroup.run(1, () -> {
                while (reports.getCount() > 0) {
                    WorkerGroup.checkCancelled();
                }
            });
        }
        assertThat(reports.getCount()).isZero();
    }

    @Test
    void blockedTaskStopsReporting() throws InterruptedException {
        CountDownLatch reports = new CountDownLatch(REPORT_COUNT);
        try (var _ = new TaskHeartbeat(Duration.ofMillis(10), reports::countDown)) {
            assertThat(reports.await(500, java.util.concurrent.TimeUnit.MILLISECONDS))
                    .isFalse();
        }
    }
}
