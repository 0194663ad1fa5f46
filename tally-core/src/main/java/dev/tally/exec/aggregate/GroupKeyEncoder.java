package dev.tally.exec.aggregate;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;

/// Concatenates a row's key values into one byte string, which is equal exactly where `--by` finds them all equal.
public final class GroupKeyEncoder {
    /// UTF-8 never contains this byte.
    public static final int SEPARATOR = 0xFF;

    private final List<ExpressionEvaluator> evaluators = new ArrayList<>();
    private final RowEncoder encoder;

    public GroupKeyEncoder(ExpressionCompiler compiler, List<Expr> keys) {
        for (Expr key : keys) {
            evaluators.add(compiler.compileGroupKey(key));
        }
        encoder = new RowEncoder(compiler.getCapacity());
    }

    /// Returns the keys. A single key that is null has a negative length, which hash tables treat as 0.
    public BytesVector encode(SelectionVector rows) {
        if (evaluators.size() == 1) {
            return evaluators.getFirst().evaluateText(rows);
        }
        encoder.reset(rows);
        for (int index = 0; index < evaluators.size(); index++) {
            encoder.add(
                    evaluators.get(index).evaluateText(rows),
                    false,
                    index + 1 < evaluators.size() ? SEPARATOR : -1,
                    rows);
        }
        return encoder.encoded;
    }

    /// Like [#encode], but a key is empty if any of its values is null or empty, as a join requires.
    public BytesVector encodeForJoin(SelectionVector rows) {
        BytesVector keys = encode(rows);
        for (int index = 0; evaluators.size() > 1 && index < evaluators.size(); index++) {
            int[] valueLengths = evaluators.get(index).evaluateText(rows).lengths;
            for (int i = 0; i < rows.count; i++) {
                if (valueLengths[rows.getRow(i)] <= 0) {
                    keys.lengths[rows.getRow(i)] = 0;
                }
            }
        }
        return keys;
    }
}
