package dev.tally.codegen;

import dev.tally.exec.output.DelimitedFormat;
import dev.tally.type.AmountParser;
import dev.tally.type.DateParser;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.type.PlainDecimals;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;

/// The steps of an [EncodingLoop]. Each writes a value at `offset` in `target`, and returns the end offset, or
/// [#DEFER] for a value that it leaves to the vectorized path. A `sign` is -1 for a descending key, and otherwise 1.
final class ValueEncoders {
    static final int DEFER = -1;

    private ValueEncoders() {}

    static int encodePosition(long position, int byteCount, byte[] target, int offset) {
        SwarBytes.putBigEndian(target, offset, position, byteCount);
        return offset + byteCount;
    }

    static int encodeNumber(long unscaledValue, int scale, int sign, byte[] target, int offset) {
        return scale < 0 ? DEFER : SortKeyCodec.encodeDecimal(sign * unscaledValue, scale, target, offset);
    }

    static int encodeText(byte[] bytes, int start, int length, int sign, byte[] target, int offset) {
        return length <= 0 ? DEFER : SortKeyCodec.encodeText(bytes, start, length, sign < 0, target, offset);
    }

    static int encodeEvidentText(byte[] bytes, int start, int length, int sign, byte[] target, int offset) {
        return isEvidentText(bytes, start, length) ? encodeText(bytes, start, length, sign, target, offset) : DEFER;
    }

    static int encodeInteger(byte[] bytes, int start, int length, int sign, byte[] target, int offset) {
        long value = PlainDecimals.parseFixedScale(bytes, start, length, 0, PlainDecimals.NO_SEPARATOR, false, true);
        return value == PlainDecimals.NO_MATCH ? DEFER : SortKeyCodec.encodeDecimal(sign * value, 0, target, offset);
    }

    static int encodeDate(byte[] bytes, int start, int length, int sign, byte[] target, int offset) {
        long day = parseDay(bytes, start, length);
        target[offset] = SortKeyCodec.DATE_TAG;
        return day == DateParser.NOT_ISO
                ? DEFER
                : SortKeyCodec.encodeDecimal(sign * day * EpochDays.SECONDS_PER_DAY, 0, target, offset + 1);
    }

    /// Whether the first bytes of an untyped value show that it is no number, date or time of day.
    static boolean isEvidentText(byte[] bytes, int start, int length) {
        return length > 0
                && DateParser.isNonDateText(bytes, start, length)
                && !AmountParser.mayBeAmount(bytes, start, length);
    }

    static int parseDay(byte[] bytes, int start, int length) {
        return length == DateParser.ISO_DATE_LENGTH ? DateParser.parseIsoDate(bytes, start) : DateParser.NOT_ISO;
    }

    /// @param keepsZeros 1 to keep trailing zeros, and otherwise 0
    static int formatNumber(long unscaledValue, int scale, int keepsZeros, byte[] target, int offset) {
        if (scale < 0) {
            return scale == DecimalVector.BIG ? DEFER : offset;
        }
        return Decimals.format(unscaledValue, scale, keepsZeros != 0, target, offset);
    }

    static int formatText(byte[] bytes, int start, int length, int delimiter, byte[] target, int offset) {
        return DelimitedFormat.needsQuotes(bytes, start, BytesVector.getRawLength(length), (byte) delimiter)
                ? DEFER
                : copyText(bytes, start, length, delimiter, target, offset);
    }

    /// Like [#formatText], for a vector that [DelimitedFormat#isSafe] accepts.
    static int copyText(byte[] bytes, int start, int length, int delimiter, byte[] target, int offset) {
        int rawLength = BytesVector.getRawLength(length);
        SwarBytes.copy(bytes, start, target, offset, rawLength);
        return offset + rawLength;
    }
}
