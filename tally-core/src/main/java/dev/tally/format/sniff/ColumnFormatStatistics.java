package dev.tally.format.sniff;

/// The evidence for a value format in the sampled values of one column of one file.
final class ColumnFormatStatistics {
    final AmbiguityCounter separators = new AmbiguityCounter();
    final AmbiguityCounter orders = new AmbiguityCounter();

    /// Whether a value has a decimal comma, as `12,5` has and `1.250.000` has not.
    boolean hasDecimalComma;

    /// Whether a value is an IP address or a version.
    boolean hasDottedCodes;

    /// Whether a value is a timestamp with a UTC offset.
    boolean hasOffsets;

    /// The dates and the numbers among the column's first values.
    int dateCount;

    int numberCount;

    /// Returns whether no value is evidence of a format.
    boolean isEmpty() {
        return separators.isInconclusive()
                && orders.isInconclusive()
                && separators.ambiguousCount + orders.ambiguousCount == 0
                && !(hasDecimalComma || hasDottedCodes || dateCount > 0);
    }

    /// 1 for a decimal point, -1 for a decimal comma, or 0.
    int getSeparatorVote() {
        return hasDottedCodes && !hasDecimalComma
                ? Integer.signum(separators.firstOnlyCount)
                : separators.decideByMajority();
    }
}
