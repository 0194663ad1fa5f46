package dev.tally.type;

import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import org.jspecify.annotations.Nullable;

/// The text before and after the digits of an amount, such as `($` and `)`, and its meaning. A column has few of these,
/// so [AmountParser] compares them as words instead of parsing them again.
///
/// @param prefix up to eight bytes, of which the first is the least significant; likewise `suffix`
record Affixes(
        long prefix,
        int prefixLength,
        long suffix,
        int suffixLength,
        boolean isNegative,
        @Nullable String currency) {
    /// Returns the parts of `[start, end)` outside `[from, to)`, or null if [#surroundDigits] could not match them.
    static @Nullable Affixes of(
            byte[] bytes, int start, int from, int to, int end, boolean isNegative, @Nullable String currency) {
        Affixes affixes = new Affixes(
                load(bytes, start, from - start),
                from - start,
                load(bytes, to, end - to),
                end - to,
                isNegative,
                currency);
        return Math.max(from - start, end - to) <= Long.BYTES && affixes.surroundDigits(bytes, start, end)
                ? affixes
                : null;
    }

    /// Whether `[start, end)` has these affixes, around text that starts and ends with a digit.
    boolean surroundDigits(byte[] bytes, int start, int end) {
        return surroundDigits(bytes, start, end, prefix, prefixLength, suffix, suffixLength);
    }

    static boolean surroundDigits(
            byte[] bytes, int start, int end, long prefix, int prefixLength, long suffix, int suffixLength) {
        int to = end - suffixLength;
        return start + prefixLength < to
                && load(bytes, start, prefixLength) == prefix
                && load(bytes, to, suffixLength) == suffix
                && Utf8.isAsciiDigit(bytes[start + prefixLength])
                && Utf8.isAsciiDigit(bytes[to - 1]);
    }

    private static long load(byte[] bytes, int offset, int length) {
        return SwarBytes.maskLowBytes(SwarBytes.getLong(bytes, offset), length);
    }
}
