package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;

/// Casts to boolean: a number is true if it is nonzero, and text may be a word such as `true` or `yes`.
final class BooleanCast {
    private static final long[] TRUE_WORDS = packWords("true", "t", "yes", "y", "1");
    private static final long[] FALSE_WORDS = packWords("false", "f", "no", "n", "0");

    private BooleanCast() {}

    static ExpressionEvaluator compile(CallContext context) {
        LogicalType type = context.getArgumentType(0);
        if (type == LogicalType.BOOLEAN) {
            return context.compileArgument(0);
        }
        if (!type.isText()) {
            return context.compileMacro("number(x) != 0");
        }
        if (context.getArgument(0) instanceof Expr.Literal literal) {
            throw literal.span().createError("this is text, where a condition is needed");
        }
        ExpressionEvaluator input = context.compileArgument(0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector text = input.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                parseBoolean(context.getArgument(0), text, rows, rows.rowIndexes[i], out);
            }
        });
    }

    private static void parseBoolean(Expr source, BytesVector text, SelectionVector rows, int row, DecimalVector out) {
        long word = packLowerCase(text.bytes, text.offsets[row], text.lengths[row]);
        if (containsWord(word, TRUE_WORDS)) {
            out.set(row, 1, 0);
        } else if (containsWord(word, FALSE_WORDS)) {
            out.set(row, 0, 0);
        } else {
            out.setNull(row);
            if (!text.isNullOrPlaceholder(row)) {
                rows.batch.setRowError(
                        row,
                        new RowError(CallContext.describeValue(source, text.getString(row))
                                + ", which is not true or false"));
            }
        }
    }

    /// Packs a short ASCII word into a `long` in lowercase, with its length in the top byte.
    private static long packLowerCase(byte[] bytes, int start, int length) {
        long word = SwarBytes.maskLowBytes(SwarBytes.getLong(bytes, start), length);
        return word | (word & SwarBytes.broadcast(0x40)) >>> 1 | (long) Math.min(length, 8) << 56;
    }

    private static long[] packWords(String... literals) {
        long[] words = new long[literals.length];
        for (int i = 0; i < words.length; i++) {
            words[i] = packLowerCase(SwarBytes.toPaddedArray(literals[i]), 0, literals[i].length());
        }
        return words;
    }

    private static boolean containsWord(long word, long[] words) {
        for (long candidate : words) {
            if (candidate == word) {
                return true;
            }
        }
        return false;
    }
}
