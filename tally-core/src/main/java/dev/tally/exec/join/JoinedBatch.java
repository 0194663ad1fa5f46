package dev.tally.exec.join;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.BatchConsumer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;

/// Pairs of a streamed row and an entry of a [JoinTable]. A column is produced only when it is requested.
final class JoinedBatch extends RowBatch {
    static final int NO_ROW = -1;

    /// The text of a table up to this size is marked as a dictionary, which lets later operators cache by offset.
    private static final int MAX_DICTIONARY_BYTES = 128 << 10;

    /// For each pair, the streamed row, and the offset of the entry's columns.
    final int[] leftRows;

    final int[] rightOffsets;

    private final Vector[] gatheredColumns;
    private final Vector[] rightColumns;
    private final BatchConsumer downstream;

    /// All zero: the order of joined rows is in their order columns.
    private final long[] positions;

    private final JoinColumns emptyColumns;
    private JoinColumns leftColumns;
    /// The streamed rows that the pairs may have.
    private SelectionVector leftSelection;

    private JoinTable table;
    private int rowCount;
    private int maxRowCount;
    private int emittedCount;
    private int decodedColumnCount;

    /// Whether each pair has the index of its streamed row, so that the left columns need no gathering.
    private boolean isAligned;

    JoinedBatch(JoinSpec spec, JoinTable table, int capacity, BatchConsumer downstream) {
        super(capacity);
        this.table = table;
        this.downstream = downstream;
        leftRows = new int[capacity];
        rightOffsets = new int[capacity];
        positions = new long[capacity];
        gatheredColumns = new MaterializedBatch(spec.leftTypes(), capacity).columns;
        rightColumns = new MaterializedBatch(spec.rightTypes(), capacity).columns;
        Vector[] emptyVectors = new MaterializedBatch(spec.leftTypes(), 0).columns;
        leftSelection = selectFirst(0);
        emptyColumns = (channel, _) -> emptyVectors[channel];
        leftColumns = emptyColumns;
    }

    void setTable(JoinTable newTable) {
        table = newTable;
    }

    /// Starts the pairs of `rows`, which [#add] may repeat.
    void startPairs(JoinColumns columns, SelectionVector rows) {
        leftColumns = columns;
        leftSelection = rows;
        // Later operators may copy a pair's text once for each row of a batch.
        long maxRowBytes = 1L + table.maxColumnBytes;
        for (int channel = 0; channel < gatheredColumns.length; channel++) {
            maxRowBytes +=
                    columns.getColumn(channel, rows) instanceof BytesVector text ? text.getMaxRawLength(rows) : 0;
        }
        maxRowCount = Math.clamp(MAX_TEXT_BYTES / maxRowBytes, 1, getCapacity());
    }

    /// Starts pairs whose streamed row is [#NO_ROW].
    void startUnpairedEntries() {
        startPairs(emptyColumns, selectFirst(0));
    }

    void add(int leftRow, int entry) {
        leftRows[rowCount] = leftRow;
        rightOffsets[rowCount] = table.getColumnsOffset(entry);
        if (++rowCount == maxRowCount) {
            flush();
        }
    }

    /// Adds a pair for `firstEntry` and each later match of its key.
    void addMatches(int leftRow, int firstEntry) {
        for (int entry = firstEntry; entry != JoinTable.NO_ENTRY; entry = table.getNextMatch(entry)) {
            add(leftRow, entry);
        }
    }

    void flush() {
        isAligned = false;
        emitPairs(rowCount);
        rowCount = 0;
    }

    /// Emits the first `pairCount` of `leftRows`, which must be a subset of `rows`, and of `rightOffsets`.
    void emitUniquePairs(JoinColumns columns, SelectionVector rows, int pairCount) {
        leftSelection = rows.select(leftRows, pairCount);
        leftColumns = columns;
        isAligned = pairCount > 0 && leftRows[pairCount - 1] == pairCount - 1;
        emitPairs(pairCount);
    }

    private void emitPairs(int pairCount) {
        if (pairCount > 0) {
            WorkerGroup.checkCancelled();
            clear();
            decodedColumnCount = 0;
            emittedCount = pairCount;
            downstream.accept(selectFirst(pairCount));
        }
    }

    @Override
    public Vector getColumn(int channel, SelectionVector rows) {
        if (channel >= gatheredColumns.length) {
            decodeRightColumns(channel - gatheredColumns.length);
            return rightColumns[channel - gatheredColumns.length];
        }
        if (isAligned) {
            return leftColumns.getColumn(channel, leftSelection.select(rows.rowIndexes, rows.count));
        }
        Vectors.gather(leftColumns.getColumn(channel, leftSelection), leftRows, rows, gatheredColumns[channel]);
        return gatheredColumns[channel];
    }

    /// An entry's columns can be read only in order.
    private void decodeRightColumns(int lastColumn) {
        while (decodedColumnCount <= lastColumn) {
            int column = decodedColumnCount++;
            VectorSerde.read(table.entries, rightOffsets, emittedCount, rightColumns[column]);
            if (rightColumns[column] instanceof BytesVector text) {
                text.size = table.entries.length;
                text.setNfc(!table.unnormalizedColumns.get(column));
                text.setDictionaryId(text.size <= MAX_DICTIONARY_BYTES ? table : null);
            }
        }
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        return positions;
    }
}
