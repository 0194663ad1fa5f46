package dev.tally.format.sniff;

import dev.tally.vector.BytesVector;

/// Counts the values that support each of two interpretations: decimal point or comma, day first or month first.
final class AmbiguityCounter {
    /// The numbers of values valid under only the first interpretation, only the second, and both with different
    /// results.
    int firstOnlyCount;

    int secondOnlyCount;
    int ambiguousCount;

    /// One example per counter, for messages.
    String firstExample = "";

    String secondExample = "";
    String ambiguousExample = "";

    void add(boolean matchesFirst, boolean matchesSecond, BytesVector values, int row) {
        if (matchesFirst && matchesSecond) {
            ambiguousExample = ambiguousCount++ == 0 ? values.getString(row) : ambiguousExample;
        } else if (matchesFirst) {
            firstExample = firstOnlyCount++ == 0 ? values.getString(row) : firstExample;
        } else if (matchesSecond) {
            secondExample = secondOnlyCount++ == 0 ? values.getString(row) : secondExample;
        }
    }

    boolean isInconclusive() {
        return firstOnlyCount + secondOnlyCount == 0;
    }

    /// Returns 1 for the first interpretation or -1 for the second if it has more than four times the other's
    /// count, otherwise 0. The minority are treated as outliers.
    int decideBySupermajority() {
        return firstOnlyCount > 4 * secondOnlyCount ? 1 : secondOnlyCount > 4 * firstOnlyCount ? -1 : 0;
    }

    /// Like [#decideBySupermajority], but any majority suffices, because the minority then fail as bad rows.
    int decideByMajority() {
        return isInconclusive() ? 0 : secondOnlyCount > firstOnlyCount ? -1 : 1;
    }
}
