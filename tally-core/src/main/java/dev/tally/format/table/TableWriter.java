package dev.tally.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.format.io.FormattedValue;
import dev.tally.format.io.RowWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes a human-readable table with aligned columns.
///
/// A table that is fitted to the screen buffers only the rows that it may display. A full table computes its layout
/// from its first rows and then streams, so a wider cell in a later row shifts the cells to its right.
public final class TableWriter implements RowWriter {
    /// Results with up to this many rows are displayed in full, so that `--top 100` is never truncated.
    private static final int MAX_VISIBLE_ROWS = 100;

    private static final int HEAD_TAIL_ROW_COUNT = 20;
    /// The approximate memory limit for the rows from which a full table's layout is computed.
    private static final int SAMPLE_BYTES = 4 << 20;

    private static final int CELL_OVERHEAD_BYTES = 80;
    private static final String FULL_OUTPUT_HINT = "to see all, add: --to table | less -S";

    private record BufferedRow(List<FormattedValue> values, boolean isSubtotal) {}

    private final Writer out;
    private final TableStyle style;
    private final List<TableCell> names = new ArrayList<>();
    private final List<BufferedRow> headRows = new ArrayList<>();
    private final Deque<BufferedRow> tailRows = new ArrayDeque<>();
    private @Nullable TableLayout streamingLayout;
    private long bufferedBytes;
    private long rowCount;

    /// Creates a table with the names in `columns`, written to `out` as UTF-8.
    public TableWriter(OutputStream out, List<String> columns, TableStyle style) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.style = style;
        for (String column : columns) {
            names.add(TableCell.ofText(column));
        }
    }

    @Override
    public void writeRow(List<FormattedValue> values) throws IOException {
        addRow(new BufferedRow(List.copyOf(values), false));
    }

    @Override
    public void writeSubtotalRow(List<FormattedValue> values) throws IOException {
        addRow(new BufferedRow(List.copyOf(values), true));
    }

    private void addRow(BufferedRow row) throws IOException {
        rowCount++;
        if (streamingLayout != null) {
            out.write(streamingLayout.renderRow(toTableCells(row.values()), row.isSubtotal()));
        } else if (style.fitToScreen()) {
            bufferHeadOrTail(row);
        } else {
            headRows.add(row);
            for (FormattedValue value : row.values()) {
                bufferedBytes += CELL_OVERHEAD_BYTES + 2L * value.text().length();
            }
            if (bufferedBytes > SAMPLE_BYTES) {
                streamingLayout = writeBufferedRows();
                headRows.clear();
            }
        }
    }

    @Override
    public void finish() throws IOException {
        if (streamingLayout == null) {
            TableLayout layout = writeBufferedRows();
            if (layout.getVisibleColumnCount() < names.size()) {
                out.write(layout.renderNote(
                        layout.getVisibleColumnCount() + " of " + names.size() + " columns; " + FULL_OUTPUT_HINT));
            }
        }
        out.flush();
    }

    private void bufferHeadOrTail(BufferedRow row) {
        if (rowCount <= HEAD_TAIL_ROW_COUNT) {
            headRows.add(row);
            return;
        }
        tailRows.addLast(row);
        while (rowCount > MAX_VISIBLE_ROWS && tailRows.size() > HEAD_TAIL_ROW_COUNT) {
            tailRows.removeFirst();
        }
    }

    private TableLayout writeBufferedRows() throws IOException {
        List<BufferedRow> rows = new ArrayList<>(headRows);
        rows.addAll(tailRows);
        List<List<TableCell>> bufferedRows = new ArrayList<>();
        for (BufferedRow row : rows) {
            bufferedRows.add(toTableCells(row.values()));
        }
        TableLayout layout = new TableLayout(names, bufferedRows, style);
        if (style.header()) {
            out.write(layout.renderHeader(names));
        }
        for (int row = 0; row < bufferedRows.size(); row++) {
            if (row == headRows.size() && rowCount > bufferedRows.size()) {
                out.write(layout.renderNote("… " + TerminalText.formatCount(rowCount - bufferedRows.size())
                        + " more rows; " + FULL_OUTPUT_HINT));
            }
            out.write(layout.renderRow(bufferedRows.get(row), rows.get(row).isSubtotal()));
        }
        return layout;
    }

    private static List<TableCell> toTableCells(List<FormattedValue> values) {
        List<TableCell> row = new ArrayList<>(values.size());
        for (FormattedValue value : values) {
            row.add(TableCell.of(value));
        }
        return row;
    }
}
