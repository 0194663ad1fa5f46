package dev.tally.cli;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProgressBarTest {
    @Test
    void rendersRateAndRemainingTimeAfterInitialDelay() {
        ProgressBar bar = new ProgressBar();
        assertThat(bar.renderIfDue("reading", 0, 8_000_000_000L, ofMillis(0))).isNull();
        assertThat(bar.renderIfDue("reading", 2_000_000_000, 8_000_000_000L, ofMillis(25_000)))
                .isEqualTo("reading  █████░░░░░░░░░░░░░░░ 25%  2.0 GB  80.0 MB/s  1:15 left");
        assertThat(bar.renderIfDue("reading", 2_000_000_001, 8_000_000_000L, ofMillis(25_001)))
                .isNull();
        assertThat(bar.renderIfDue("sorting", 5000, -1, ofMillis(26_000))).isEqualTo("sorting  5.0 kB");
    }
}
