package dev.tally.stage;

import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.RowFormat;
import dev.tally.exec.output.SerializedRowFormat;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.sql.Expr;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The columns of a result, and the format that they are written in.
///
/// @param hiveColumns the indexes of the columns that copy a field of Hive text
/// @param isSubtotal whether a row is a subtotal, or null if none is
public record OutputProjection(
        OutputOptions options,
        List<String> names,
        List<Expr> columns,
        BitSet hiveColumns,
        @Nullable Expr isSubtotal) implements Serializable {
    RowFormat createFormat(ExpressionCompiler compiler) {
        RowFormat format = options.createRowFormat(compiler, names, columns, hiveColumns);
        if (isSubtotal != null && format instanceof SerializedRowFormat serialized) {
            serialized.markSubtotals(compiler, isSubtotal);
        }
        return format;
    }
}
