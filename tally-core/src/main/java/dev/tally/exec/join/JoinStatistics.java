package dev.tally.exec.join;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.expression.EmptyStrings;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The match counts of a join's left rows. Instances merge in any order to the same result.
public final class JoinStatistics implements Serializable {
    private static final long serialVersionUID = 1;

    private long matchedRowCount;
    private long unmatchedRowCount;
    private long multipliedRowCount;
    /// The smallest key of each input, padded, as an example for a join that matches nothing.
    private byte @Nullable [] minLeftKey;

    private byte @Nullable [] minRightKey;

    /// If the table has the left rows: each key's row count and [MatchState], at the state index of its first entry.
    private int[] keyRowCounts = {};

    private byte[] keyStates = {};

    /// Records the table of a [ReversedJoinProbe]. Every task has the same one.
    public synchronized void recordLeftTable(JoinTable table) {
        keyRowCounts = table.countRowsByKey();
        minLeftKey = selectMin(minLeftKey, table);
    }

    void recordMatchStates(byte[] states) {
        if (keyStates.length < states.length) {
            keyStates = new byte[states.length];
        }
        MatchState.mergeAll(states, keyStates);
    }

    void recordRightKey(BytesVector keys, int row) {
        minRightKey = selectMin(minRightKey, keys.bytes, keys.offsets[row], keys.lengths[row]);
    }

    void recordMatchedRows(long rowCount, boolean isMultiplied) {
        matchedRowCount += rowCount;
        multipliedRowCount += isMultiplied ? rowCount : 0;
    }

    /// Records `rowCount` rows with the key at `row`.
    void recordUnmatchedRows(long rowCount, BytesVector keys, int row) {
        unmatchedRowCount += rowCount;
        if (matchedRowCount == 0) {
            minLeftKey = selectMin(minLeftKey, keys.bytes, keys.offsets[row], keys.lengths[row]);
        }
    }

    /// Records `rows`, of which `foundCount` have a key that the table has once.
    void recordBatch(BytesVector keys, SelectionVector rows, int foundCount) {
        matchedRowCount += foundCount;
        unmatchedRowCount += rows.count - foundCount;
        for (int i = 0; matchedRowCount == 0 && i < rows.count; i++) {
            int row = rows.getRow(i);
            minLeftKey = selectMin(minLeftKey, keys.bytes, keys.offsets[row], keys.lengths[row]);
        }
    }

    void recordRightKeys(JoinTable table) {
        if (matchedRowCount == 0) {
            minRightKey = selectMin(minRightKey, table);
        }
    }

    private static byte @Nullable [] selectMin(byte @Nullable [] min, JoinTable table) {
        byte[] smallest = min;
        for (int entry : table.rowEntries) {
            smallest = selectMin(
                    smallest,
                    table.entries,
                    entry + JoinTable.HEADER_BYTES,
                    JoinTable.getKeyLength(table.getTag(entry)));
        }
        return smallest;
    }

    private static byte @Nullable [] selectMin(byte @Nullable [] min, byte[] bytes, int offset, int length) {
        return length > 0
                        && (min == null
                                || SwarBytes.compare(bytes, offset, length, min, 0, SwarBytes.getUnpaddedLength(min))
                                        < 0)
                ? SwarBytes.toPaddedArray(bytes, offset, length)
                : min;
    }

    private static byte @Nullable [] selectMin(byte @Nullable [] min, byte @Nullable [] other) {
        return other == null ? min : selectMin(min, other, 0, SwarBytes.getUnpaddedLength(other));
    }

    public synchronized void merge(JoinStatistics other) {
        matchedRowCount += other.matchedRowCount;
        unmatchedRowCount += other.unmatchedRowCount;
        multipliedRowCount += other.multipliedRowCount;
        minLeftKey = selectMin(minLeftKey, other.minLeftKey);
        minRightKey = selectMin(minRightKey, other.minRightKey);
        keyRowCounts = other.keyRowCounts.length > 0 ? other.keyRowCounts : keyRowCounts;
        recordMatchStates(other.keyStates);
    }

    /// Counts the rows of the left table whose state is from `minState` to `maxState`, inclusive.
    private long countTableRows(int minState, int maxState) {
        long rowCount = 0;
        for (int row = 0; row < keyRowCounts.length; row++) {
            int state = row < keyStates.length ? keyStates[row] : MatchState.NO_MATCH;
            rowCount += state >= minState && state <= maxState ? keyRowCounts[row] : 0;
        }
        return rowCount;
    }

    /// Describes the dropped and multiplied rows, if there are any.
    ///
    /// @param name the name of the joined input
    /// @param hasTextKeys whether any key is compared as text
    public List<String> formatNotices(String name, JoinType type, boolean hasTextKeys) {
        List<String> notices = new ArrayList<>();
        String join = "the join to " + name;
        long matched = matchedRowCount + countTableRows(MatchState.ONLY_FILTERED_MATCHES, MatchState.SEVERAL_MATCHES);
        long unmatched = unmatchedRowCount + countTableRows(MatchState.NO_MATCH, MatchState.NO_MATCH);
        long multiplied = multipliedRowCount + countTableRows(MatchState.SEVERAL_MATCHES, MatchState.SEVERAL_MATCHES);
        if (matched == 0 && unmatched > 0) {
            notices.add(join + " matched no row: its keys are like " + formatKey(minRightKey)
                    + ", and those of the rows before it like " + formatKey(minLeftKey)
                    + (hasTextKeys && startsWithDigit(minLeftKey) && startsWithDigit(minRightKey)
                            ? "; text keys compare by value in --on 'number(LEFT) = RIGHT' or 'date(LEFT) = RIGHT'"
                            : ""));
        }
        if (type == JoinType.INNER && unmatched > 0) {
            notices.add(
                    join + " dropped " + formatRowCount(unmatched) + " without a match; --left-join keeps such rows");
        }
        if (type.addsColumns() && multiplied > 0) {
            notices.add(
                    join + " multiplied " + formatRowCount(multiplied) + " because " + name + " has duplicate keys");
        }
        return notices;
    }

    private static boolean startsWithDigit(byte @Nullable [] key) {
        return key != null && key[0] >= '0' && key[0] <= '9';
    }

    private static String formatRowCount(long rowCount) {
        return rowCount + (rowCount == 1 ? " row" : " rows");
    }

    private static String formatKey(byte @Nullable [] key) {
        if (key == null) {
            return "(none)";
        }
        List<String> values = new ArrayList<>();
        for (int start = 0, end; start < SwarBytes.getUnpaddedLength(key); start = end + 1) {
            end = SwarBytes.indexOf(key, start, SwarBytes.getUnpaddedLength(key), GroupKeyEncoder.SEPARATOR);
            values.add(EmptyStrings.unescape(SwarBytes.decodeUtf8(key, start, end - start)));
        }
        return Identifiers.formatList(values);
    }
}
