package dev.tally.expression;

import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;

/// Keeps the values of printed numbers among fields that have a decimal comma.
///
/// A conditional or a union prints its numbers with a point, and flags them as literals so that they are parsed with
/// one. Keys, text functions and outputs drop the flags, so they first give these numbers the column's comma.
final class DecimalMarks {
    private DecimalMarks() {}

    /// For a value that is printed from a number, unless it has leading zeros. See [ColumnFormats].
    static ExpressionEvaluator compileWithPoint(CallContext context) {
        return context.compileMacro("""
                if(starts_with(x, '0') and not starts_with(x, '0,') and contains(x, ',') and _try_number(x) is not null,
                    replace(x, ',', '.'), x)""");
    }

    /// Gives printed numbers the decimal `mark`. The vector is copied only if it has such a number.
    ///
    /// @param padsAmbiguous whether `1,125` gets a further zero, so that it cannot be read as 1125
    static ExpressionEvaluator compileWithMark(CallContext context, char mark, boolean padsAmbiguous) {
        ExpressionEvaluator source = context.compileArgument(0);
        BytesVector out = new BytesVector(context.compiler().getCapacity());
        return new ExpressionEvaluator(source.getType(), rows -> {
            BytesVector text = source.evaluateText(rows);
            if (!hasPrintedFraction(text, rows)) {
                return text;
            }
            out.beginWrite(rows).setNfc(text.isNfc());
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                out.set(row, text, row);
                int pointIndex = findPoint(text, row);
                if (pointIndex >= 0) {
                    out.bytes[out.offsets[row] + pointIndex] = (byte) mark;
                    out.setLiteral(row, false);
                    if (padsAmbiguous && resemblesDigitGroups(text, row, pointIndex)) {
                        out.set(row, out.getString(row) + "0");
                    }
                }
            }
            return out;
        });
    }

    private static boolean resemblesDigitGroups(BytesVector text, int row, int pointIndex) {
        int signLength = text.bytes[text.offsets[row]] == '-' ? 1 : 0;
        return text.lengths[row] == pointIndex + 4
                && pointIndex - signLength <= 3
                && text.bytes[text.offsets[row] + signLength] != '0';
    }

    private static boolean hasPrintedFraction(BytesVector text, SelectionVector rows) {
        for (int i = 0; text.mayHaveLiterals() && i < rows.count; i++) {
            if (findPoint(text, rows.getRow(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    /// Returns the index of the point in a literal number, or -1. A literal can also be a boolean or JSON text.
    private static int findPoint(BytesVector text, int row) {
        for (int index = 0; text.isLiteral(row) && index < text.lengths[row]; index++) {
            byte character = text.bytes[text.offsets[row] + index];
            if (character != '-' && (character < '0' || character > '9')) {
                return character == '.' ? index : -1;
            }
        }
        return -1;
    }
}
