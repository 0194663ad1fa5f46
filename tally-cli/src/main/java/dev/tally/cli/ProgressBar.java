package dev.tally.cli;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Formats the progress line and limits its refresh rate.
final class ProgressBar {
    private static final int BAR_WIDTH = 20;
    private static final Duration REFRESH_INTERVAL = Duration.ofMillis(100);

    /// The initial value is a delay, so that short runs display no progress bar.
    private Duration nextRefreshTime = Duration.ofMillis(700);

    private String currentPhase = "";
    private Duration phaseStart = Duration.ZERO;
    private long bytesAtPhaseStart;

    @Nullable
    String renderIfDue(String phase, long completedBytes, long totalBytes, Duration elapsed) {
        if (!phase.equals(currentPhase)) {
            currentPhase = phase;
            phaseStart = elapsed;
            bytesAtPhaseStart = completedBytes;
        }
        if (elapsed.compareTo(nextRefreshTime) < 0) {
            return null;
        }
        nextRefreshTime = elapsed.plus(REFRESH_INTERVAL);
        StringBuilder line = new StringBuilder(phase).append("  ");
        if (totalBytes > 0) {
            double fraction = Math.clamp((double) completedBytes / totalBytes, 0, 1);
            int filledWidth = (int) (fraction * BAR_WIDTH);
            line.append("█".repeat(filledWidth)).append("░".repeat(BAR_WIDTH - filledWidth));
            line.append(' ').append((int) (fraction * 100)).append("%  ");
        }
        line.append(formatSize((double) completedBytes));
        double seconds = elapsed.minus(phaseStart).toNanos() / 1e9;
        if (seconds > 0 && completedBytes > bytesAtPhaseStart) {
            double bytesPerSecond = (double) (completedBytes - bytesAtPhaseStart) / seconds;
            line.append("  ").append(formatSize(bytesPerSecond)).append("/s");
            if (totalBytes > completedBytes) {
                long remainingSeconds = (long) Math.ceil((double) (totalBytes - completedBytes) / bytesPerSecond);
                line.append(String.format(Locale.ROOT, "  %d:%02d left", remainingSeconds / 60, remainingSeconds % 60));
            }
        }
        return line.toString();
    }

    private static String formatSize(double bytes) {
        int power = (int) Math.clamp(Math.log10(bytes + 1) / 3, 1, 4);
        return String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), " kMGT".charAt(power));
    }
}
