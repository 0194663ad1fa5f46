package dev.tally.type;

import dev.tally.util.SwarBytes;
import org.jspecify.annotations.Nullable;

/// The one format that most amounts of a column have, such as `$1,953.87` or `5.642,96 €`. [#parse] is a fast path
/// of [AmountParser] for it.
///
/// @param prefix up to eight bytes before the digits, of which the first is the least significant; likewise `suffix`
public record AmountLayout(
        long prefix,
        int prefixLength,
        long suffix,
        int suffixLength,
        int scale,
        @Nullable String currency) {
    /// The last group of digits and the fraction must fit one word.
    private static final int MAX_SCALE = 4;

    /// Three groups and their two separators. With the last group and the fraction, that is up to 16 digits.
    private static final int MAX_LEADING_LENGTH = 11;

    /// Returns the layout of a positive amount, or null if it is none or has no supported layout.
    public static @Nullable AmountLayout detect(
            byte[] bytes, int start, int length, ValueFormat.DecimalSeparator style) {
        AmountParser parser = new AmountParser(style);
        if ((style != ValueFormat.DecimalSeparator.POINT && style != ValueFormat.DecimalSeparator.COMMA)
                || parser.parse(bytes, start, length) != ParseStatus.COMPACT
                || parser.unscaledValue <= 0
                || parser.scale > MAX_SCALE) {
            return null;
        }
        Affixes affixes = parser.findKnownAffixes(bytes, start, length);
        AmountLayout layout = affixes == null
                ? new AmountLayout(0, 0, 0, 0, parser.scale, null)
                : new AmountLayout(
                        affixes.prefix(),
                        affixes.prefixLength(),
                        affixes.suffix(),
                        affixes.suffixLength(),
                        parser.scale,
                        affixes.currency());
        // The affixes must allow a minus sign before them.
        return parser.parse("-" + SwarBytes.decodeUtf8(bytes, start, length)) == null ? null : layout;
    }

    /// Returns the unscaled value of unquoted text, or [PlainDecimals#NO_MATCH].
    public long parse(byte[] bytes, int start, int length, byte separator) {
        return parse(bytes, start, length, false, scale, separator, prefix, prefixLength, suffix, suffixLength);
    }

    /// Like [#parse(byte[], int, int, byte)], for a caller whose arguments after `length` are constant.
    ///
    /// @param mayBeQuoted whether text that starts with a quote also ends with one, and both are to be ignored
    public static long parse(
            byte[] bytes,
            int start,
            int length,
            boolean mayBeQuoted,
            int scale,
            byte separator,
            long prefix,
            int prefixLength,
            long suffix,
            int suffixLength) {
        int quoteWidth = mayBeQuoted ? (((bytes[start] & 0xFF) ^ '"') - 1) >>> 31 : 0;
        int signWidth = (((bytes[start + quoteWidth] & 0xFF) ^ '-') - 1) >>> 31;
        int from = start + quoteWidth + signWidth;
        int to = start + length - quoteWidth;
        if (!Affixes.surroundDigits(bytes, from, to, prefix, prefixLength, suffix, suffixLength)) {
            return PlainDecimals.NO_MATCH;
        }
        // NO_MATCH is its own negation.
        long value = parseGrouped(bytes, from + prefixLength, to - suffixLength, scale, separator);
        return (value ^ -signWidth) + signWidth;
    }

    /// Parses digits without leading zeros, whose integer part may be in groups of three.
    private static long parseGrouped(byte[] bytes, int from, int to, int scale, byte separator) {
        byte groupSeparator = (byte) (separator == '.' ? ',' : '.');
        int lastLength = scale == 0 ? 3 : 4 + scale;
        int leadingEnd = to - lastLength - 1;
        if (leadingEnd <= from || bytes[leadingEnd] != groupSeparator) {
            return PlainDecimals.testLeadingZero(bytes, from) < 0 && to - from > 1
                    ? PlainDecimals.NO_MATCH
                    : PlainDecimals.parseFixedScale(bytes, from, to - from, scale, separator, false, true);
        }
        long value = PlainDecimals.parseFixedScale(bytes, leadingEnd + 1, lastLength, scale, separator, false, false);
        if (value < 0 || bytes[from] == '0' || leadingEnd - from > MAX_LEADING_LENGTH) {
            return PlainDecimals.NO_MATCH;
        }
        long factor = Decimals.powerOfTen(3 + scale);
        for (; leadingEnd - from > 3; leadingEnd -= 4, factor *= 1000) {
            long group = parseGroup(bytes, leadingEnd - 3, 3);
            if (group < 0 || bytes[leadingEnd - 4] != groupSeparator) {
                return PlainDecimals.NO_MATCH;
            }
            value += group * factor;
        }
        long first = parseGroup(bytes, from, leadingEnd - from);
        return first < 0 ? PlainDecimals.NO_MATCH : value + first * factor;
    }

    private static long parseGroup(byte[] bytes, int start, int length) {
        return PlainDecimals.parseFixedScale(bytes, start, length, 0, PlainDecimals.NO_SEPARATOR, false, false);
    }
}
