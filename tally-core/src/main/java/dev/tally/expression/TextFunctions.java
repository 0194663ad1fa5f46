package dev.tally.expression;

import dev.tally.type.LogicalType;
import dev.tally.util.Limits;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;

/// String length, substring, trim, concatenation and case functions. Substring and trim return slices without copying.
final class TextFunctions {

    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("||", 2, 2, TextFunctions::compileConcat),
            new ScalarFunction("lower(text)", 1, 1, "in lower case", context -> compileCaseConversion(context, 'A'))
                    .markInfallible()
                    .markExpensive(),
            new ScalarFunction("upper(text)", 1, 1, "in upper case", context -> compileCaseConversion(context, 'a'))
                    .markInfallible()
                    .markExpensive(),
            new ScalarFunction(
                            "trim(text[, characters])",
                            1,
                            2,
                            "without spaces, or those characters, at either end",
                            context -> compileTrim(context, true, true))
                    .markInfallible(),
            new ScalarFunction(
                            "ltrim(text[, characters])",
                            1,
                            2,
                            "like trim, at the start only",
                            context -> compileTrim(context, true, false))
                    .markInfallible(),
            new ScalarFunction(
                            "rtrim(text[, characters])",
                            1,
                            2,
                            "like trim, at the end only",
                            context -> compileTrim(context, false, true))
                    .markInfallible(),
            new ScalarFunction("length(text)", 1, 1, "the number of characters", TextFunctions::compileLength)
                    .markInfallible(),
            new ScalarFunction(
                    "substr(text, start[, length])",
                    2,
                    3,
                    "the characters from start, counted from 1, or from the end if it is negative",
                    TextFunctions::compileSubstring));

    private TextFunctions() {}

    private static ExpressionEvaluator compileConcat(CallContext context) {
        ExpressionEvaluator leftEvaluator = context.compileAsText(0);
        ExpressionEvaluator rightEvaluator = context.compileAsText(1);
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector left = leftEvaluator.evaluateText(rows);
            BytesVector right = rightEvaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                int length = right.lengths[row];
                if (left.isNull(row) || length < 0) {
                    out.setNull(row);
                } else if (left.lengths[row] + length > Limits.MAX_ROW_BYTES) {
                    context.setRowError(rows, row, out, Limits.TOO_LONG_MESSAGE);
                } else {
                    out.set(row, left.bytes, left.offsets[row], left.lengths[row]);
                    SwarBytes.copy(right.bytes, right.offsets[row], out.ensureCapacity(length), out.size, length);
                    out.size += length;
                    out.lengths[row] += length;
                }
            }
        });
    }

    /// @param first the first of the 26 ASCII letters to convert
    private static ExpressionEvaluator compileCaseConversion(CallContext context, char first) {
        ExpressionEvaluator source = context.compileAsText(0);
        long lowerBoundBias = SwarBytes.broadcast(0x80 - first);
        long upperBoundBias = SwarBytes.broadcast(0x80 - first - 26);
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            // Using the same iteration count for all rows makes the loop exit predictable.
            int minLoopLength = Math.min(SwarBytes.MAX_COPY_OVERRUN, text.getMaxRawLength(rows));
            out.setNfc(out.isNfc() || out.size == 0);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                int start = text.offsets[row];
                int length = text.lengths[row];
                byte[] target = out.ensureCapacity(length);
                long combinedBits = 0;
                for (int index = 0, end = Math.max(minLoopLength, length); index < end; index += 8) {
                    // Bytes past the value carry only into later bytes, which are also past it.
                    long word = SwarBytes.getLong(text.bytes, start + index);
                    long letters = (word + lowerBoundBias) & ~(word + upperBoundBias) & SwarBytes.HIGH_BITS;
                    SwarBytes.putLong(target, out.size + index, word ^ letters >>> 2);
                    combinedBits |= word;
                }
                if (length < 0) {
                    out.setNull(row);
                } else if ((combinedBits & SwarBytes.HIGH_BITS) == 0 || Utf8.isAscii(text.bytes, start, length)) {
                    out.setSlice(row, out.size, length);
                    out.size += length;
                } else {
                    out.setNfc(false);
                    convertUnicodeCase(text, row, first == 'a', out);
                }
            }
        });
    }

    private static void convertUnicodeCase(BytesVector text, int row, boolean upper, BytesVector out) {
        int start = out.size;
        for (int offset = text.offsets[row], end = offset + text.lengths[row]; offset < end; ) {
            int length = Utf8.getSequenceLength(text.bytes[offset]);
            int character = Utf8.decode(text.bytes, offset, length);
            Utf8.encode(upper ? Character.toUpperCase(character) : Character.toLowerCase(character), out);
            offset += length;
        }
        out.finishValue(row, start);
    }

    private static ExpressionEvaluator compileTrim(CallContext context, boolean trimStart, boolean trimEnd) {
        ExpressionEvaluator source = context.compileAsText(0);
        String characters = context.getArgumentCount() > 1 ? context.getLiteral(1) : null;
        IntPredicate shouldTrim =
                characters == null ? Utf8::isWhitespace : character -> characters.indexOf(character) >= 0;
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            byte[] bytes = out.shareBytes(text).bytes;
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                int from = text.offsets[row];
                int to = from + text.lengths[row];
                while (trimStart
                        && from < to
                        && shouldTrim.test(Utf8.decode(bytes, from, Utf8.getSequenceLength(bytes[from])))) {
                    from += Utf8.getSequenceLength(bytes[from]);
                }
                for (int last = to - 1; trimEnd && last >= from; last--) {
                    if (!Utf8.isContinuation(bytes[last])) {
                        if (!shouldTrim.test(Utf8.decode(bytes, last, to - last))) {
                            break;
                        }
                        to = last;
                    }
                }
                out.setSlice(row, from, Math.max(BytesVector.NULL_LENGTH, to - from));
            }
        });
    }

    private static ExpressionEvaluator compileLength(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row)) {
                    out.setNull(row);
                } else {
                    out.set(row, Utf8.countCodePoints(text.bytes, text.offsets[row], text.lengths[row]), 0);
                }
            }
        });
    }

    private static ExpressionEvaluator compileSubstring(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        ExpressionEvaluator startEvaluator = context.compileAsNumber(1);
        ExpressionEvaluator lengthEvaluator = context.getArgumentCount() > 2
                ? context.compileAsNumber(2)
                : context.compiler().createConstant(LogicalType.NUMBER, BigDecimal.valueOf(Integer.MAX_VALUE));
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            DecimalVector starts = startEvaluator.evaluateDecimal(rows);
            DecimalVector lengths = lengthEvaluator.evaluateDecimal(rows);
            out.shareBytes(text);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row) || starts.isNull(row) || lengths.isNull(row)) {
                    out.setNull(row);
                } else {
                    sliceSubstring(text, row, starts.floorToLong(row), lengths.floorToLong(row), out);
                }
            }
        });
    }

    private static void sliceSubstring(BytesVector text, int row, long position, long length, BytesVector out) {
        int start = text.offsets[row];
        int byteLength = text.lengths[row];
        int codePointCount = Utf8.countCodePoints(text.bytes, start, byteLength);
        long anchor = position < 0 ? codePointCount + position : position - 1;
        int first = Math.clamp(Math.min(anchor, anchor + length), 0, codePointCount);
        int last = Math.clamp(Math.max(anchor, anchor + length), 0, codePointCount);
        if (codePointCount == byteLength) {
            out.setSlice(row, start + first, last - first);
        } else {
            int from = Utf8.offsetByCodePoints(text.bytes, start, start + byteLength, first);
            out.setSlice(row, from, Utf8.offsetByCodePoints(text.bytes, from, start + byteLength, last - first) - from);
        }
    }
}
