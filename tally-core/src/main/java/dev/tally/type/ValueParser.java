package dev.tally.type;

import dev.tally.util.SwarBytes;
import dev.tally.util.Whitespace;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// Parses text to decimals. The last result is stored in fields to avoid allocation.
public abstract sealed class ValueParser permits DecimalParser, AmountParser, DateParser, TimeOfDayParser {
    public long unscaledValue;
    public int scale;

    @SuppressWarnings("NullAway.Init") // A default would initialize BigDecimal, which takes 10 ms.
    public BigDecimal bigValue;

    public abstract ParseStatus parse(byte[] bytes, int start, int length);

    /// Returns the parsed value of `text`, or null if parsing fails.
    public final @Nullable BigDecimal parse(String text) {
        byte[] bytes = SwarBytes.toPaddedArray(text);
        ParseStatus status = parse(bytes, 0, SwarBytes.getUnpaddedLength(bytes));
        return status == ParseStatus.COMPACT
                ? BigDecimal.valueOf(unscaledValue, scale)
                : status == ParseStatus.BIG ? bigValue : null;
    }

    /// Returns whether the text is `\N`, the null marker for every type.
    public static boolean isNullMarker(byte[] bytes, int start, int end) {
        return end - start == 2 && bytes[start] == '\\' && bytes[start + 1] == 'N';
    }

    /// Returns whether the text is `NA`, `N/A`, `NULL`, `NaN`, `-` or blank, which are null when cast to a number
    /// or date.
    public static boolean isNullPlaceholder(byte[] bytes, int start, int length) {
        int from = start;
        int to = start + length;
        for (int width;
                from < to && bytes[from] <= ' ' && (width = Whitespace.getLeadingSpaceLength(bytes, from, to)) > 0; ) {
            from += width;
        }
        for (int width;
                from < to
                        && bytes[to - 1] <= ' '
                        && (width = Whitespace.getTrailingSpaceLength(bytes, from, to)) > 0; ) {
            to -= width;
        }
        if (to - from <= 1) {
            return from == to || bytes[from] == '-';
        }
        long lowerCaseWord = SwarBytes.maskLowBytes(SwarBytes.getLong(bytes, from) | SwarBytes.ONES * 0x20, to - from);
        return lowerCaseWord == ('n' | 'a' << 8)
                || lowerCaseWord == ('n' | '/' << 8 | 'a' << 16)
                || lowerCaseWord == ('n' | 'a' << 8 | 'n' << 16)
                || lowerCaseWord == ('n' | 'u' << 8 | 'l' << 16 | 'l' << 24);
    }
}
