package dev.tally.exec.join;

import dev.tally.JoinType;
import dev.tally.exec.BatchConsumer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;

/// One thread's probing for a join whose table has the left rows, while the right rows stream. It keeps a match state
/// for each key of the table, from which [JoinStatistics] counts the dropped and multiplied left rows.
///
/// Any but an inner join also emits left rows after the last right row, so one process must read all right rows.
public final class ReversedJoinProbe implements ProbeSink.Probe {
    /// The state that the probes of one stage share.
    public static final class Group {
        private final byte[] mergedStates;
        private int activeCount;
        private boolean isComplete;

        public Group(JoinTable table) {
            mergedStates = new byte[table.getStateCount()];
        }

        private synchronized void register() {
            activeCount++;
        }

        /// Returns true once, when the last probe that had rows has finished. A thread that registers later finds the
        /// source exhausted.
        private synchronized boolean mergeAndDeregister(byte[] states) {
            MatchState.mergeAll(states, mergedStates);
            boolean isLast = --activeCount == 0 && !isComplete;
            isComplete |= isLast;
            return isLast;
        }
    }

    private final JoinType type;
    private final JoinTable table;
    private final Group group;
    private final JoinLookup lookup;
    private final JoinedBatch output;
    private final JoinStatistics statistics = new JoinStatistics();

    /// The match state of each key, at the state index of its first entry.
    private final byte[] matchStates;

    private boolean hasMatch;

    public ReversedJoinProbe(JoinSpec spec, JoinTable table, Group group, int capacity, BatchConsumer downstream) {
        type = spec.type();
        this.table = table;
        this.group = group;
        lookup = new JoinLookup(table, capacity);
        output = new JoinedBatch(spec, table, capacity, downstream);
        matchStates = new byte[table.getStateCount()];
        group.register();
    }

    @Override
    public void probe(BytesVector keys, JoinColumns columns, DecimalVector filter, SelectionVector rows) {
        lookup.findAll(keys, rows);
        output.startPairs(columns, rows);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int entry = lookup.entries[i];
            if (entry != JoinTable.NO_ENTRY) {
                boolean passesFilter = !filter.isNull(row) && filter.unscaledValues[row] != 0;
                int stateIndex = JoinTable.getStateIndex(entry);
                matchStates[stateIndex] = MatchState.addMatches(matchStates[stateIndex], passesFilter ? 1 : 0);
                hasMatch = true;
                if (passesFilter && type.addsColumns()) {
                    output.addMatches(row, entry);
                }
                continue;
            }
            if (!hasMatch) {
                statistics.recordRightKey(keys, row);
            }
            if (type == JoinType.FULL) {
                output.add(row, JoinTable.NO_ENTRY);
            }
        }
        output.flush();
    }

    @Override
    public JoinStatistics finish() {
        if (type != JoinType.INNER && group.mergeAndDeregister(matchStates)) {
            emitLeftRows(group.mergedStates.clone());
        }
        statistics.recordMatchStates(matchStates);
        return statistics;
    }

    /// Emits the matched left rows of a semi join, or the unmatched ones of any other.
    private void emitLeftRows(byte[] states) {
        output.startUnpairedEntries();
        for (int entry : table.rowEntries) {
            byte state = states[JoinTable.getStateIndex(entry)];
            states[JoinTable.getStateIndex(table.getNextMatch(entry))] = state;
            if ((state >= MatchState.ONE_MATCH) == (type == JoinType.SEMI)) {
                output.add(JoinedBatch.NO_ROW, entry);
            }
        }
        output.flush();
    }
}
