package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.type.StrftimeFormat;
import dev.tally.util.Identifiers;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Formats values as text, for output and for group keys.
final class FormatFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_with_decimal_point", 1, 1, DecimalMarks::compileWithPoint),
            ScalarFunction.createHidden(
                            "_with_decimal_comma", 1, 1, context -> DecimalMarks.compileWithMark(context, ',', false))
                    .markInfallible(),
            ScalarFunction.createHidden(
                            "_with_evident_comma", 1, 1, context -> DecimalMarks.compileWithMark(context, ',', true))
                    .markInfallible(),
            ScalarFunction.createHidden(
                            "_with_evident_point", 1, 1, context -> DecimalMarks.compileWithMark(context, '.', true))
                    .markInfallible(),
            ScalarFunction.createHidden("_refuse_ambiguous", 1, 1, MixedColumns::compileAmbiguityCheck),
            new ScalarFunction(
                            "text(x)",
                            1,
                            1,
                            "x as text, which is ordered by code point",
                            FormatFunctions::compileTextCast)
                    .markInfallible(),
            ScalarFunction.createHidden("_print", 1, 1, FormatFunctions::compileFormat)
                    .markInfallible(),
            ScalarFunction.createHidden("_key", 1, 1, FormatFunctions::compileGroupKey)
                    .markInfallible());

    private static final byte[] TRUE = SwarBytes.toPaddedArray("true");
    private static final byte[] FALSE = SwarBytes.toPaddedArray("false");

    private FormatFunctions() {}

    private static ExpressionEvaluator compileTextCast(CallContext context) {
        return context.compileAsText(0).withType(LogicalType.TEXT);
    }

    private static ExpressionEvaluator compileGroupKey(CallContext context) {
        if (context.getArgumentType(0) == LogicalType.FIXED_SCALE_DECIMAL
                && !hasConstantScale(context.getArgument(0))) {
            return context.compileMacro("_print(number(x))");
        }
        return context.getArgumentType(0).isText() ? compileNfcNormalization(context) : context.compileAsText(0);
    }

    /// Returns whether equal values of the fixed-scale `expr` are guaranteed to format identically.
    private static boolean hasConstantScale(Expr expr) {
        return !(expr instanceof Expr.Call call)
                || List.of("_cast", "cast", "try_cast").contains(call.function())
                || (call.function().equals("round")
                        && (call.arguments().size() == 1 || call.getArgument(1) instanceof Expr.Literal));
    }

    private static ExpressionEvaluator compileFormat(CallContext context) {
        ExpressionEvaluator value = context.compileArgument(0);
        LogicalType type = value.getType();
        if (type.isText()) {
            return value;
        }
        if (OffsetTimestamps.mayHaveOffset(context.compiler(), context.getArgument(0))) {
            return context.compileWrapped(OffsetTimestamps.WITH_OFFSET, 0).withType(LogicalType.TEXT);
        }
        ExpressionEvaluator formatter = context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            DecimalVector values = value.evaluateDecimal(rows);
            if (type.isNumber()) {
                formatDecimals(values, type == LogicalType.FIXED_SCALE_DECIMAL, rows, out);
            } else {
                formatBooleansOrDates(values, type, rows, out);
            }
            out.setNfc(true);
        });
        if (!type.isNumber()) {
            return type.isDate() ? ExpressionCache.cacheByValue(context, value, formatter) : formatter;
        }
        SmallIntegerFormatter integerFormatter =
                new SmallIntegerFormatter(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            BytesVector text = integerFormatter.format(value.evaluateDecimal(rows), rows);
            return text != null ? text : formatter.evaluate(rows);
        });
    }

    private static void formatDecimals(
            DecimalVector values, boolean keepTrailingZeros, SelectionVector rows, BytesVector out) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int start = out.size;
            if (values.scales[row] >= 0) {
                out.size = Decimals.format(
                        values.unscaledValues[row],
                        values.scales[row],
                        keepTrailingZeros,
                        out.ensureCapacity(Decimals.MAX_FORMATTED_LENGTH),
                        start);
                out.finishValue(row, start);
            } else if (values.isNull(row)) {
                out.setNull(row);
            } else {
                out.set(row, Decimals.format(values.getBigDecimal(row), keepTrailingZeros));
            }
        }
    }

    private static void formatBooleansOrDates(
            DecimalVector values, LogicalType type, SelectionVector rows, BytesVector out) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (values.isNull(row)) {
                out.setNull(row);
            } else if (type == LogicalType.BOOLEAN) {
                byte[] literal = values.unscaledValues[row] == 0 ? FALSE : TRUE;
                out.set(row, literal, 0, SwarBytes.getUnpaddedLength(literal));
            } else {
                int start = out.size;
                formatDate(
                        values.floorToLong(row),
                        DateFunctions.getNanos(values, row),
                        type == LogicalType.TIMESTAMP,
                        out);
                out.finishValue(row, start);
            }
        }
    }

    static void formatDate(long seconds, int nanos, boolean withTime, PaddedByteBuffer out) {
        boolean midnight = nanos == 0 && seconds % EpochDays.SECONDS_PER_DAY == 0;
        (midnight && !withTime ? StrftimeFormat.ISO_DATE : StrftimeFormat.ISO_TIME).format(seconds, nanos, out);
        if (nanos != 0) {
            // The fraction is formatted as 0.5, whose leading zero temporarily overwrites the last digit of
            // the seconds.
            byte lastDigit = out.bytes[out.size - 1];
            int offset = out.size - 1;
            out.size = Decimals.format(nanos, 9, false, out.ensureCapacity(Decimals.MAX_FORMATTED_LENGTH), offset);
            out.bytes[offset] = lastDigit;
        }
    }

    /// Normalizes text to NFC. The vector is copied only if some value may change.
    private static ExpressionEvaluator compileNfcNormalization(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        BytesVector out = new BytesVector(context.compiler().getCapacity());
        return new ExpressionEvaluator(source.getType(), rows -> {
            BytesVector text = source.evaluateText(rows);
            if (text.isNfc() || isAllNfc(text, rows)) {
                return text;
            }
            out.beginWrite(rows).setNfc(true);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                out.set(row, text, row);
                if (!isNfc(text, row)) {
                    out.set(row, Identifiers.normalizeNfc(text.getString(row)));
                }
            }
            return out;
        });
    }

    private static boolean isAllNfc(BytesVector text, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            if (!isNfc(text, rows.rowIndexes[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isNfc(BytesVector text, int row) {
        int start = text.offsets[row];
        int length = text.lengths[row];
        return Utf8.isAscii(text.bytes, start, length)
                || Utf8.validate(text.bytes, start, start + length) == Utf8.ValidationResult.NFC;
    }
}
