package dev.tally.codegen;

import dev.tally.util.DontInline;

/// A block of fixed-width rows on their way to their groups, as [RowLayout] describes them.
final class RowBlock {
    /// A short loop is compiled early, and without on-stack replacement.
    static final int CAPACITY = 256;

    final int rowWordCount;
    final long[] words;
    final int[] hashes = new int[CAPACITY];

    /// For each row, the entry that its first probe found. It may be another key's, or the sentinel.
    final int[] candidates = new int[CAPACITY];

    /// The indexes of all rows, and after [#splitByCandidate] those of the rows with and without an entry.
    final int[] allRows = new int[CAPACITY];

    final int[] hitRows = new int[CAPACITY];
    final int[] missRows = new int[CAPACITY];

    int rowCount;

    RowBlock(int rowWordCount) {
        this.rowWordCount = rowWordCount;
        words = new long[CAPACITY * rowWordCount];
        for (int row = 0; row < CAPACITY; row++) {
            allRows[row] = row;
        }
    }

    /// Probing in a loop of its own lets cache misses overlap, and makes the addresses of later stores known early.
    @DontInline
    void loadCandidates(WordHashTable table) {
        int[] slots = table.slots;
        for (int row = 0; row < rowCount; row++) {
            candidates[row] = slots[hashes[row] & (slots.length - 1)];
        }
    }

    /// Fills [#hitRows] and [#missRows] without a branch, and returns the number of hits.
    @DontInline
    int splitByCandidate() {
        int hitCount = 0;
        for (int row = 0; row < rowCount; row++) {
            hitRows[hitCount] = missRows[row - hitCount] = row;
            hitCount += -candidates[row] >>> 31;
        }
        return hitCount;
    }
}
