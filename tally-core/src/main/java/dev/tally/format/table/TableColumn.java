package dev.tally.format.table;

import dev.tally.util.DisplayWidth;
import java.util.List;

/// The width and alignment of one table column.
final class TableColumn {
    /// A wider cell overflows its column, so that one outlier does not add padding to every row.
    private static final int MAX_WIDTH = 200;

    private final boolean numeric;
    private int integerWidth;
    private int fractionWidth;
    private int width;

    TableColumn(List<TableCell> cells, int nameWidth) {
        int numberCount = 0;
        int textCount = 0;
        width = nameWidth;
        for (TableCell cell : cells) {
            width = Math.max(width, cell.width());
            if (cell.isNumber()) {
                numberCount++;
                integerWidth = Math.max(integerWidth, cell.pointIndex());
                fractionWidth = Math.max(fractionWidth, cell.width() - cell.pointIndex());
            } else if (!cell.text().isEmpty()) {
                textCount++;
            }
        }
        // An occasional `n/a` does not make the column non-numeric.
        numeric = numberCount > 0 && numberCount >= textCount;
        width = Math.min(MAX_WIDTH, Math.max(width, getNumberWidth()));
    }

    boolean isNumeric() {
        return numeric;
    }

    int getWidth() {
        return width;
    }

    /// Returns the minimum width that truncates no number, since a truncated number reads as a different value.
    int getNumberWidth() {
        return numeric ? integerWidth + fractionWidth : 0;
    }

    void decrementWidth() {
        width--;
    }

    /// Returns the text of `cell`, padded with spaces to align it.
    String padCell(TableCell cell, boolean truncate) {
        boolean alignAtPoint = numeric && cell.isNumber();
        TableCell displayed = truncate && !alignAtPoint && cell.width() > width
                ? TableCell.ofText(DisplayWidth.truncate(cell.text(), width))
                : cell;
        int padding = Math.max(0, width - displayed.width());
        int rightPadding = alignAtPoint
                ? Math.clamp(fractionWidth - (cell.width() - cell.pointIndex()), 0, padding)
                : numeric ? 0 : padding;
        return " ".repeat(padding - rightPadding) + displayed.text() + " ".repeat(rightPadding);
    }
}
