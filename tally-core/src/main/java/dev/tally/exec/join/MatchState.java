package dev.tally.exec.join;

/// How many right rows a left row has matched so far. A state never decreases.
final class MatchState {
    /// No right row has the key.
    static final int NO_MATCH = 0;

    /// Right rows have the key, but all of them fail the filter.
    static final int ONLY_FILTERED_MATCHES = 1;

    static final int ONE_MATCH = 2;
    static final int SEVERAL_MATCHES = 3;

    private MatchState() {}

    /// Returns the state after right rows with the key were found, of which `matchCount` pass the filter.
    static byte addMatches(int state, int matchCount) {
        return (byte) Math.min(SEVERAL_MATCHES, Math.max(state, ONLY_FILTERED_MATCHES) + matchCount);
    }

    /// Adds `states` to `merged`, which are those of the same left rows over other right rows.
    static void mergeAll(byte[] states, byte[] merged) {
        for (int index = 0; index < states.length; index++) {
            if (states[index] != NO_MATCH) {
                merged[index] = addMatches(merged[index], states[index] - ONLY_FILTERED_MATCHES);
            }
        }
    }
}
