package dev.tally.codegen;

import dev.tally.exec.output.DelimitedFormat;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The steps that write a sort record from a row of vectors: the parts of its key, and then its delimited fields.
record EncodingPlan(List<Step> steps, int keyStepCount, byte delimiter) {
    /// The methods of [ValueEncoders].
    enum Encoder {
        POSITION_KEY("encodePosition"),
        NUMBER_KEY("encodeNumber"),
        TEXT_KEY("encodeText"),
        EVIDENT_TEXT_KEY("encodeEvidentText"),
        INTEGER_KEY("encodeInteger"),
        DATE_KEY("encodeDate"),
        NUMBER_FIELD("formatNumber"),
        TEXT_FIELD("formatText"),
        SAFE_TEXT_FIELD("copyText");

        final String methodName;

        Encoder(String methodName) {
            this.methodName = methodName;
        }
    }

    /// A call of an encoder.
    ///
    /// @param input computes its value; null for the row's position
    record Step(Encoder encoder, @Nullable ExpressionEvaluator input, int argument) {
        boolean accepts(BytesVector text) {
            return encoder != Encoder.SAFE_TEXT_FIELD || DelimitedFormat.isSafe(text, (byte) argument);
        }
    }

    /// Returns null if some key or field has no encoder.
    ///
    /// @param sample shows whether an untyped key is usually text, an integer or a date
    static @Nullable EncodingPlan plan(
            List<SortKey> keys, DelimitedFormat format, ExpressionCompiler compiler, SelectionVector sample) {
        if (!format.hasSingleByteDelimiter() || format.getExpressions().size() > OutputPlanner.MAX_COLUMNS) {
            return null;
        }
        List<Step> steps = new ArrayList<>();
        for (SortKey key : keys) {
            if (key.locale() != null || !addKeyStep(key, compiler, sample, steps)) {
                return null;
            }
        }
        int keyStepCount = steps.size();
        for (Expr column : format.getExpressions()) {
            steps.add(planField(column, format.getDelimiter(), compiler, sample));
        }
        return new EncodingPlan(steps, keyStepCount, format.getDelimiter());
    }

    private static Step planField(Expr column, byte delimiter, ExpressionCompiler compiler, SelectionVector sample) {
        ExpressionEvaluator value = compiler.compile(column);
        if (value.getType().isNumber()) {
            return new Step(Encoder.NUMBER_FIELD, value, value.getType() == LogicalType.FIXED_SCALE_DECIMAL ? 1 : 0);
        }
        ExpressionEvaluator text = compiler.compileFormatted(column);
        return new Step(
                DelimitedFormat.isSafe(text.evaluateText(sample), delimiter)
                        ? Encoder.SAFE_TEXT_FIELD
                        : Encoder.TEXT_FIELD,
                text,
                delimiter);
    }

    private static boolean addKeyStep(
            SortKey key, ExpressionCompiler compiler, SelectionVector sample, List<Step> steps) {
        int positionBytes = RowFunctions.getPositionBytes(key.value());
        if (positionBytes > 0) {
            return steps.add(new Step(Encoder.POSITION_KEY, null, positionBytes));
        }
        ExpressionEvaluator value = compiler.compile(key.value());
        int sign = key.descending() ? -1 : 1;
        if (value.getType() != LogicalType.UNTYPED) {
            return key.role() == SortKey.Role.RAW_TEXT_TIE_BREAK
                    || steps.add(
                            new Step(value.getType().isText() ? Encoder.TEXT_KEY : Encoder.NUMBER_KEY, value, sign));
        }
        // An explicit key also reports the kinds of its values, and with a date format any text may be a date.
        if (key.role() == SortKey.Role.EXPLICIT
                || compiler.resolveValueFormat(key.value()).dateFormat() != null) {
            return false;
        }
        return key.role() == SortKey.Role.IMPLICIT
                ? steps.add(new Step(chooseUntypedEncoder(value.evaluateText(sample), sample), value, sign))
                : addTieBreak(value, sign, steps);
    }

    /// Only text needs no tie-break, so this requires an earlier step that defers the values of all kinds but one.
    private static boolean addTieBreak(ExpressionEvaluator value, int sign, List<Step> steps) {
        for (Step step : steps) {
            if (value.equals(step.input())) {
                return step.encoder() == Encoder.EVIDENT_TEXT_KEY || steps.add(new Step(Encoder.TEXT_KEY, value, sign));
            }
        }
        return false;
    }

    private static Encoder chooseUntypedEncoder(BytesVector text, SelectionVector sample) {
        int textCount = 0;
        int dateCount = 0;
        for (int i = 0; i < sample.count; i++) {
            int start = text.offsets[sample.getRow(i)];
            int length = text.lengths[sample.getRow(i)];
            textCount += ValueEncoders.isEvidentText(text.bytes, start, length) ? 1 : 0;
            dateCount += ValueEncoders.parseDay(text.bytes, start, length) == DateParser.NOT_ISO ? 0 : 1;
        }
        return 2 * textCount > sample.count
                ? Encoder.EVIDENT_TEXT_KEY
                : 2 * dateCount > sample.count ? Encoder.DATE_KEY : Encoder.INTEGER_KEY;
    }
}
