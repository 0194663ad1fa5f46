package dev.tally.format.table;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Computes column widths from a sample of rows, and renders the lines of the table.
final class TableLayout {
    private static final String COLUMN_SEPARATOR = "  ";
    /// Columns are omitted rather than truncated below this width, which would be unreadable.
    private static final int MIN_TRUNCATED_WIDTH = 10;

    private static final int MIN_BAR_WIDTH = 12;
    private static final int MAX_BAR_WIDTH = 50;
    private static final String BOLD = "1";
    private static final String FAINT = "2";
    private static final String CYAN = "36";

    private final TableStyle style;
    private final List<TableColumn> columns = new ArrayList<>();
    private final @Nullable BarChart chart;

    TableLayout(List<TableCell> names, List<List<TableCell>> rows, TableStyle style) {
        this.style = style;
        for (int column = 0; column < names.size(); column++) {
            List<TableCell> cells = new ArrayList<>();
            for (List<TableCell> row : rows) {
                cells.add(row.get(column));
            }
            columns.add(
                    new TableColumn(cells, style.header() ? names.get(column).width() : 0));
        }
        int chartColumn = style.chart() ? findChartColumn() : -1;
        if (style.fitToScreen()) {
            fitColumns(style.width() - (chartColumn < 0 ? 0 : COLUMN_SEPARATOR.length() + MIN_BAR_WIDTH));
        }
        int barWidth = Math.clamp(
                (long) style.width() - getTotalWidth() - COLUMN_SEPARATOR.length(), MIN_BAR_WIDTH, MAX_BAR_WIDTH);
        chart = chartColumn < 0 ? null : new BarChart(chartColumn, rows, barWidth);
    }

    int getVisibleColumnCount() {
        return columns.size();
    }

    /// Renders the column names and the separator line below them.
    String renderHeader(List<TableCell> names) {
        StringJoiner separatorLine = new StringJoiner(COLUMN_SEPARATOR);
        for (TableColumn column : columns) {
            separatorLine.add("─".repeat(column.getWidth()));
        }
        return applyStyle(BOLD, renderCells(names).stripTrailing()) + "\n" + renderNote(separatorLine.toString());
    }

    String renderRow(List<TableCell> row, boolean isBold) {
        String bar = chart == null ? "" : chart.renderBar(row).stripTrailing();
        String cells = bar.isEmpty() ? renderCells(row).stripTrailing() : renderCells(row);
        return (isBold ? applyStyle(BOLD, cells) : cells)
                + (bar.isEmpty() ? "" : COLUMN_SEPARATOR + applyStyle(CYAN, bar)) + "\n";
    }

    String renderNote(String text) {
        return applyStyle(FAINT, text) + "\n";
    }

    private String renderCells(List<TableCell> row) {
        StringJoiner line = new StringJoiner(COLUMN_SEPARATOR);
        for (int column = 0; column < columns.size(); column++) {
            line.add(columns.get(column).padCell(row.get(column), style.fitToScreen()));
        }
        return line.toString();
    }

    private String applyStyle(String sgrCode, String text) {
        return style.color() ? "\033[" + sgrCode + "m" + text + "\033[0m" : text;
    }

    private int findChartColumn() {
        for (int column : style.sortColumns()) {
            if (columns.get(column).isNumeric()) {
                return column;
            }
        }
        int last = columns.size() - 1;
        while (last >= 0 && !columns.get(last).isNumeric()) {
            last--;
        }
        return last;
    }

    /// Drops the columns that cannot fit in `maxWidth`, then shrinks the widest remaining column until the table fits.
    private void fitColumns(int maxWidth) {
        int requiredWidth = -COLUMN_SEPARATOR.length();
        for (int column = 0; column < columns.size(); column++) {
            requiredWidth += COLUMN_SEPARATOR.length() + getMinWidth(columns.get(column));
            if (requiredWidth > maxWidth && column > 0) {
                columns.subList(column, columns.size()).clear();
            }
        }
        while (getTotalWidth() > maxWidth) {
            TableColumn widestColumn = null;
            for (TableColumn column : columns) {
                if (column.getWidth() > getMinWidth(column)
                        && (widestColumn == null || column.getWidth() > widestColumn.getWidth())) {
                    widestColumn = column;
                }
            }
            if (widestColumn == null) {
                return;
            }
            widestColumn.decrementWidth();
        }
    }

    private static int getMinWidth(TableColumn column) {
        return Math.min(column.getWidth(), Math.max(MIN_TRUNCATED_WIDTH, column.getNumberWidth()));
    }

    private int getTotalWidth() {
        int width = -COLUMN_SEPARATOR.length();
        for (TableColumn column : columns) {
            width += COLUMN_SEPARATOR.length() + column.getWidth();
        }
        return width;
    }
}
