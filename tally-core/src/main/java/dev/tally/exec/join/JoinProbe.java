package dev.tally.exec.join;

import dev.tally.JoinType;
import dev.tally.exec.BatchConsumer;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.BitSet;

/// One thread's probing of [JoinTable]s. It emits joined rows in the order of the left rows.
///
/// Right rows that do not fit in memory are probed as several tables in turn. Each left row has a match state, which
/// carries over from one table to the next.
public final class JoinProbe implements ProbeSink.Probe {
    private final JoinType type;
    private final int rowCountChannel;
    private final SkewedKeys skew;

    /// The match states of one batch, where there is only one table.
    private final byte[] batchStates;

    private final JoinedBatch output;
    private final JoinStatistics statistics = new JoinStatistics();

    /// For a full join, the state indexes of the current table's entries that a left row matched.
    private final BitSet matchedEntries = new BitSet();

    /// Whether the left rows that are copied to all partitions are counted in the current one.
    private boolean countsCopies;

    private JoinTable table;
    private JoinLookup lookup;

    public JoinProbe(JoinSpec spec, JoinTable table, int capacity, BatchConsumer downstream) {
        type = spec.type();
        rowCountChannel = spec.rowCountChannel();
        skew = spec.skew();
        output = new JoinedBatch(spec, table, capacity, downstream);
        batchStates = new byte[capacity];
        this.table = table;
        lookup = new JoinLookup(table, capacity);
    }

    void setCountsCopies(boolean value) {
        countsCopies = value;
    }

    void setTable(JoinTable newTable) {
        statistics.recordRightKeys(table);
        table = newTable;
        lookup = new JoinLookup(newTable, batchStates.length);
        output.setTable(newTable);
        matchedEntries.clear();
    }

    /// The filter has already been applied to the table's rows.
    @Override
    public void probe(BytesVector keys, JoinColumns columns, DecimalVector filter, SelectionVector rows) {
        probe(keys, columns, rows);
    }

    /// Joins `rows` to the only table.
    void probe(BytesVector keys, JoinColumns columns, SelectionVector rows) {
        if (type == JoinType.FULL
                || rowCountChannel >= 0
                || !skew.isEmpty()
                || (type.addsColumns() && table.hasDuplicateKeys)
                || (long) rows.count * table.maxColumnBytes > RowBatch.MAX_TEXT_BYTES) {
            Arrays.fill(batchStates, (byte) MatchState.NO_MATCH);
            probe(keys, columns, rows, batchStates, 0, true);
        } else {
            lookup.findAll(keys, rows);
            statistics.recordBatch(keys, rows, lookup.foundCount);
            output.emitUniquePairs(columns, rows, selectUniquePairs(rows));
        }
    }

    /// Lists the pairs of a join that emits each left row at most once, and returns their count.
    @DontInline
    private int selectUniquePairs(SelectionVector rows) {
        int keepsMatched = type == JoinType.ANTI ? 0 : 1;
        int keepsUnmatched = keepsUnmatchedRows() ? 1 : 0;
        int[] entries = lookup.entries;
        int pairCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int tag = table.getTag(entries[i]);
            int isMatched = -JoinTable.getMatchCount(tag) >>> 31;
            output.leftRows[pairCount] = rows.getRow(i);
            output.rightOffsets[pairCount] = entries[i] + JoinTable.HEADER_BYTES + JoinTable.getKeyLength(tag);
            pairCount += (isMatched & keepsMatched) | (~isMatched & keepsUnmatched);
        }
        return pairCount;
    }

    private boolean keepsUnmatchedRows() {
        return type != JoinType.SEMI && type != JoinType.INNER;
    }

    /// Joins `rows` to the current table.
    ///
    /// @param matchStates has the state of each row at `stateOffset + row`
    /// @param isLastTable whether the states are final after this table
    void probe(
            BytesVector keys,
            JoinColumns columns,
            SelectionVector rows,
            byte[] matchStates,
            int stateOffset,
            boolean isLastTable) {
        lookup.findAll(keys, rows);
        output.startPairs(columns, rows);
        long[] rowCounts =
                rowCountChannel < 0 ? null : ((DecimalVector) columns.getColumn(rowCountChannel, rows)).unscaledValues;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int entry = lookup.entries[i];
            int state = matchStates[stateOffset + row];
            if (entry != JoinTable.NO_ENTRY) {
                int matchCount = JoinTable.getMatchCount(table.getTag(entry));
                state = MatchState.addMatches(state, matchCount);
                matchStates[stateOffset + row] = (byte) state;
                if (matchCount > 0 && type.addsColumns()) {
                    output.addMatches(row, entry);
                    markMatched(entry);
                }
            }
            if (isLastTable) {
                finishRow(keys, row, state, rowCounts == null ? 1 : rowCounts[row]);
            }
        }
        output.flush();
    }

    private void markMatched(int firstEntry) {
        for (int entry = firstEntry;
                type == JoinType.FULL
                        && entry != JoinTable.NO_ENTRY
                        && !matchedEntries.get(JoinTable.getStateIndex(entry));
                entry = table.getNextMatch(entry)) {
            matchedEntries.set(JoinTable.getStateIndex(entry));
        }
    }

    private void finishRow(BytesVector keys, int row, int state, long rowCount) {
        if (skew.right().contains(keys, row)) {
            statistics.recordMatchedRows(countsCopies ? rowCount : 0, true);
            return;
        }
        if (state == MatchState.NO_MATCH) {
            statistics.recordUnmatchedRows(rowCount, keys, row);
        } else {
            statistics.recordMatchedRows(rowCount, state == MatchState.SEVERAL_MATCHES);
        }
        if (state >= MatchState.ONE_MATCH ? type == JoinType.SEMI : keepsUnmatchedRows()) {
            output.add(row, JoinTable.NO_ENTRY);
        }
    }

    /// Emits the rows of the current table that no left row matched, if this is a full join.
    void emitUnmatchedRightRows() {
        if (type != JoinType.FULL) {
            return;
        }
        output.startUnpairedEntries();
        for (int entry : table.rowEntries) {
            if (!matchedEntries.get(JoinTable.getStateIndex(entry))
                    && !skew.left()
                            .contains(
                                    table.entries,
                                    entry + JoinTable.HEADER_BYTES,
                                    JoinTable.getKeyLength(table.getTag(entry)))) {
                output.add(JoinedBatch.NO_ROW, entry);
            }
        }
        output.flush();
    }

    @Override
    public JoinStatistics finish() {
        statistics.recordRightKeys(table);
        return statistics;
    }
}
