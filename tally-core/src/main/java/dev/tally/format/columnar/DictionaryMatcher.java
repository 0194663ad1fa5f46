package dev.tally.format.columnar;

import dev.tally.hash.BytesHashTable;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DictionaryIds;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Matches the entries of each dictionary of one field to those of the previous one, by their stored bytes.
public final class DictionaryMatcher {
    private static final int MAX_TABLE_BYTES = 1 << 20;

    /// By entry: its last id plus the `firstNumber` of that dictionary, or 0 if it is new.
    private final BytesHashTable numbers =
            new BytesHashTable(1, 1, ThreadLocalRandom.current().nextLong());

    private ColumnarReader.@Nullable Dictionary current;
    private DictionaryIds.@Nullable Predecessor predecessor;

    /// The entries of all dictionaries are numbered consecutively. This is the number of the first in `current`.
    private long firstNumber = 1;

    /// Returns null if `dictionary` has no predecessor, or is too large to match.
    @SuppressWarnings("ReferenceEquality")
    public DictionaryIds.@Nullable Predecessor findPredecessor(ColumnarReader.Dictionary dictionary) {
        if (dictionary != current) {
            predecessor = matchEntries(dictionary);
            current = dictionary;
        }
        return predecessor;
    }

    private DictionaryIds.@Nullable Predecessor matchEntries(ColumnarReader.Dictionary dictionary) {
        int previousCount = current == null ? 0 : current.entryCount();
        firstNumber += previousCount;
        BytesVector entries = dictionary.storedEntries().get();
        if (entries.size > MAX_TABLE_BYTES) {
            return null;
        }
        if (numbers.getSizeInBytes() > MAX_TABLE_BYTES) {
            numbers.clear();
        }
        int[] previousIds = new int[dictionary.entryCount() + 1];
        findPreviousIds(entries, previousCount, previousIds);
        // The last id is that of null.
        previousIds[dictionary.entryCount()] = previousCount;
        return current == null ? null : new DictionaryIds.Predecessor(current, previousIds);
    }

    @DontInline
    private void findPreviousIds(BytesVector entries, int previousCount, int[] previousIds) {
        for (int id = 0; id < entries.offsets.length; id++) {
            int state = numbers.find(entries.bytes, entries.offsets[id], entries.lengths[id], true);
            long[] states = numbers.getEntries();
            long previousId = states[state] - (firstNumber - previousCount);
            previousIds[id] = previousId >= 0 && previousId < previousCount ? (int) previousId : -1;
            states[state] = firstNumber + id;
        }
    }
}
