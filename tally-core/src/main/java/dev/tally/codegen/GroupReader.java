package dev.tally.codegen;

import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.RegularRecords;
import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;

/// Writes the groups of a generated loop's table to the exchange, as batches of partial states.
final class GroupReader implements Consumer<WordHashTable> {
    private final CompiledLoop compiled;
    private final LoopPlan plan;
    private final AggregationPlan aggregation;

    private final ExpressionCompiler compiler;
    private final PartialAggregationSink sink;
    private final MaterializedBatch states;
    private final DecodedBatch keyBatch;
    private final BytesVector[] keys;
    private final BestRowReader bestRows;

    /// The raw fields of each key, one on each line.
    private final Chunk[] lines;

    GroupReader(
            CompiledLoop compiled, RegularRecords records, ExpressionCompiler compiler, PartialAggregationSink sink) {
        this.compiled = compiled;

        this.compiler = compiler;
        this.sink = sink;
        plan = compiled.plan;
        aggregation = (AggregationPlan) plan.sink();
        states = sink.getStateSpec().createStateBatch(compiler.getCapacity());
        keyBatch = new DecodedBatch(records, compiler.getCapacity());
        bestRows = new BestRowReader(records, compiler);
        keys = new BytesVector[sink.getStateSpec().listKeysWithDistinct().size()];
        lines = new Chunk[keys.length];
        for (int index = 0; index < keys.length; index++) {
            keys[index] = new BytesVector(compiler.getCapacity());
            lines[index] = new Chunk();
        }
    }

    @Override
    public void accept(WordHashTable groups) {
        List<byte[]> keyTexts = compiled.plan.dictionary().listTexts();
        for (int first = 0; first < groups.size(); first += states.getCapacity()) {
            int count = Math.min(states.getCapacity(), groups.size() - first);
            states.clear();
            int firstWord = groups.getEntry(first);
            Vector[] columns = new Vector[states.columns.length];
            for (int index = 0; index < columns.length; index++) {
                columns[index] = readAccumulator(groups, firstWord, count, index);
            }
            sink.writeStates(readKeys(groups, firstWord, count, keyTexts), columns, states.selectFirst(count));
        }
    }

    /// Writes the values of one quantile input for each group.
    ///
    /// @param valueEnds by entry, the end of its group's values, which follow those of the preceding entry
    @DontInline
    void writeQuantileRuns(WordHashTable groups, int inputIndex, long[] values, int scale, int[] valueEnds) {
        List<byte[]> keyTexts = compiled.plan.dictionary().listTexts();
        int[] bounds = new int[states.getCapacity() + 1];
        for (int first = 0; first < groups.size(); first += states.getCapacity()) {
            int count = Math.min(states.getCapacity(), groups.size() - first);
            for (int row = 0; row <= count; row++) {
                bounds[row] = valueEnds[groups.getEntry(first + row - 1)];
            }
            BytesVector[] keyColumns = readKeys(groups, groups.getEntry(first), count, keyTexts);
            sink.writeQuantileRuns(inputIndex, keyColumns, values, scale, bounds, keyBatch.selectFirst(count));
        }
    }

    /// Decodes the keys of `count` groups from the entry `firstWord`.
    @DontInline
    private BytesVector[] readKeys(WordHashTable groups, int firstWord, int count, List<byte[]> keyTexts) {
        BytesVector[] keyColumns = keys.clone();
        keyBatch.clear();
        SelectionVector rows = keyBatch.selectFirst(count);
        for (int index = 0, word = firstWord; index < keys.length; index++) {
            if (plan.keys().get(index) instanceof LoopPlan.FieldKey key) {
                keyBatch.decodeWords(key, groups, word, lines[index], rows, keys[index]);
                keyColumns[index] = compiler.compileGroupKey(key.column()).evaluateText(rows);
            } else {
                readComputedKeys(groups, word, count, keyTexts, keys[index].beginWrite(rows));
            }
            word += plan.keys().get(index).getWordCount();
        }
        return keyColumns;
    }

    private static void readComputedKeys(
            WordHashTable groups, int firstWord, int count, List<byte[]> keyTexts, BytesVector out) {
        for (int row = 0; row < count; row++) {
            byte[] text = keyTexts.get((int) groups.entries[firstWord + row * groups.entryWordCount]);
            out.set(row, text, 0, SwarBytes.getUnpaddedLength(text));
        }
    }

    private Vector readAccumulator(WordHashTable groups, int firstWord, int count, int index) {
        AggregationPlan.Result result = aggregation.results().get(index);
        Vector out = states.columns[index];
        if (result.stateIndex() < 0) {
            for (int row = 0; row < count; row++) {
                out.setNull(row);
            }
            return out;
        }
        AggregationPlan.BestRow bestRow =
                aggregation.states().get(result.stateIndex()).bestRow();
        if (bestRow != null) {
            int positionWord = firstWord + aggregation.getStateOffset(result.stateIndex()) + 1;
            return bestRows.evaluate(
                    sink.getStateSpec().accumulators().get(index).input(), bestRow, groups, positionWord, count);
        }
        readNumbers(groups, firstWord, count, result, (DecimalVector) out);
        return out;
    }

    private void readNumbers(
            WordHashTable groups, int firstWord, int count, AggregationPlan.Result result, DecimalVector numbers) {
        AggregationPlan.State state = aggregation.states().get(result.stateIndex());
        int stateWord = firstWord + aggregation.getStateOffset(result.stateIndex());
        int countWord = result.countIndex() < 0 ? -1 : firstWord + aggregation.getStateOffset(result.countIndex());
        AggregationPlan.StateKind kind = state.kind();
        boolean isExtremum = kind.isExtremum();
        int highWord = result.highIndex() < 0 ? -1 : firstWord + aggregation.getStateOffset(result.highIndex());
        int scalesWord = firstWord + aggregation.keyWordCount() - 1;
        int scaleMask = result.scaleIndex() < 0 ? 0 : 0xFF;
        int leastScale = state.input().value().scale();
        long[] entries = groups.entries;
        for (int row = 0, offset = 0; row < count; row++, offset += groups.entryWordCount) {
            long word = entries[stateWord + offset];
            int scale = leastScale
                    + ((int) (entries[scalesWord + offset] >>> (Byte.SIZE * result.scaleIndex())) & scaleMask);

            if (isExtremum ? word == 0 : countWord >= 0 && entries[countWord + offset] == 0) {
                numbers.setNull(row);
            } else if (isExtremum) {
                long value = word - AggregationPlan.EXTREMUM_BIAS;
                numbers.set(row, kind == AggregationPlan.StateKind.MIN ? -value : value, scale);
            } else if (kind == AggregationPlan.StateKind.SUM) {
                numbers.set(row, word, scale);
            } else if (highWord >= 0) {
                BigInteger high = joinHalves(entries[highWord + offset], entries[highWord + offset + 1]);
                BigInteger low = joinHalves(word, entries[stateWord + offset + 1]);
                numbers.set(row, new BigDecimal(high.shiftLeft(Long.SIZE).add(low), scale));
            } else {
                setWideSum(word, entries[stateWord + offset + 1], scale, row, numbers);
            }
        }
        numbers.detectCommonScale(count);
    }

    private static void setWideSum(long low, long high, int scale, int row, DecimalVector out) {
        long shiftedHigh = Decimals.multiply(high, 1L << Integer.SIZE);
        if (Decimals.isCompact(shiftedHigh) && Decimals.isCompact(shiftedHigh + low)) {
            out.set(row, shiftedHigh + low, scale);
        } else {
            out.set(row, new BigDecimal(joinHalves(low, high), scale));
        }
    }

    private static BigInteger joinHalves(long low, long high) {
        return BigInteger.valueOf(high).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(low));
    }
}
