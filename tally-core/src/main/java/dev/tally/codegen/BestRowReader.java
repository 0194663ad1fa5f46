package dev.tally.codegen;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Evaluates an accumulator's input on the rows that its [AggregationPlan.BestRow] states have retained.
final class BestRowReader {

    private final ExpressionCompiler compiler;
    private final DecodedBatch batch;
    private final List<Chunk> lines = new ArrayList<>();
    private final List<BytesVector> values = new ArrayList<>();

    BestRowReader(RegularRecords records, ExpressionCompiler compiler) {
        this.compiler = compiler;
        batch = new DecodedBatch(records, compiler.getCapacity());
    }

    /// Returns the candidates of `count` consecutive groups.
    ///
    /// @param positionWord the offset of the first group's [AggregationPlan.BestRow#words]
    Vector evaluate(
            Expr candidate, AggregationPlan.BestRow bestRow, WordHashTable groups, int positionWord, int count) {
        batch.clear();
        SelectionVector rows = batch.selectFirst(count);
        for (int row = 0; row < count; row++) {
            batch.positions[row] = groups.entries[positionWord + row * groups.entryWordCount];
        }
        for (int index = 0, word = positionWord + 1; index < bestRow.fields().size(); index++) {
            if (index == lines.size()) {
                lines.add(new Chunk());
                values.add(new BytesVector(compiler.getCapacity()));
            }
            LoopPlan.FieldKey field = bestRow.fields().get(index);
            int keyOffset = bestRow.keyOffsets().get(index);
            int firstWord = keyOffset < 0 ? word : positionWord - positionWord % groups.entryWordCount + keyOffset;
            batch.decodeWords(field, groups, firstWord, lines.get(index), rows, values.get(index));
            word += keyOffset < 0 ? field.getWordCount() : 0;
        }
        return compiler.compile(candidate).evaluate(rows);
    }
}
