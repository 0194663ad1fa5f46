package dev.tally.format.table;

import java.util.List;

/// Renders the bars of one column on a common scale. Bars of negative values extend left from zero.
final class BarChart {
    private static final String PARTIAL_BLOCKS = "▏▎▍▌▋▊▉";

    private final int column;
    private final int width;
    private final int zeroOffset;
    private final double valueRange;

    BarChart(int column, List<List<TableCell>> rows, int width) {
        double min = 0;
        double max = 0;
        for (List<TableCell> row : rows) {
            min = Math.min(min, row.get(column).toDouble());
            max = Math.max(max, row.get(column).toDouble());
        }
        this.column = column;
        this.width = width;
        this.valueRange = max > min ? max - min : 1;
        this.zeroOffset = (int) Math.ceil(-min / valueRange * width);
    }

    /// Returns the bar of `row`. The scale of a long table comes from its first rows, so a later bar may exceed it;
    /// such a bar ends in an arrow.
    String renderBar(List<TableCell> row) {
        double barLength = row.get(column).toDouble() / valueRange * width;
        if (barLength < 0) {
            if (-barLength > zeroOffset + 1) {
                return "◀" + "█".repeat(Math.max(0, zeroOffset - 1));
            }
            int fullBlocks = (int) Math.min(zeroOffset, Math.round(-barLength));
            String bar = fullBlocks == 0 && zeroOffset > 0 ? "▕" : "█".repeat(fullBlocks);
            return " ".repeat(zeroOffset - bar.length()) + bar;
        }
        if (barLength > width - zeroOffset + 1) {
            return " ".repeat(zeroOffset) + "█".repeat(width - zeroOffset) + "▶";
        }
        int eighths =
                barLength == 0 ? 0 : Math.clamp(Math.round(barLength * 8), 1, Math.max(1, (width - zeroOffset) * 8));
        return " ".repeat(zeroOffset)
                + "█".repeat(eighths / 8)
                + (eighths % 8 == 0 ? "" : PARTIAL_BLOCKS.charAt(eighths % 8 - 1));
    }
}
