package dev.tally.codegen;

import dev.tally.exchange.RecordBlock;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.format.text.RegularRecords;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;

/// Counts and formats one thread's rows, and passes them to the sort or the output.
final class RowOutput implements BlockConsumer {

    private final OutputPlan plan;
    private final OutputLoop loop;
    private final OutputTarget target;
    private final KeyDictionary dictionary;
    private final int capacity;
    private final RecordBlock encoded = new RecordBlock(RowBlock.CAPACITY);

    /// For each counter, the count of each key in `dictionary`.
    private final long[][] counts;

    RowOutput(OutputPlan plan, OutputLoop loop, OutputTarget target, KeyDictionary dictionary, int capacity) {
        this.plan = plan;
        this.loop = loop;
        this.target = target;
        this.dictionary = dictionary;
        this.capacity = capacity;
        counts = new long[target.counters.size()][0];
    }

    @Override
    public boolean acceptsChunk(RegularRecords records) {
        return records.canCopyFields(plan.delimiter());
    }

    @Override
    public boolean isOrdered() {
        return plan.keyParts().isEmpty();
    }

    @Override
    public boolean tryAdd(RowBlock block, RegularRecords records, int firstRecord, int recordCount) {
        if (block.rowCount == 0) {
            return true;
        }
        int inputLength = BlockConsumer.measureRecords(records, firstRecord, recordCount);
        if (inputLength > MAX_BLOCK_BYTES) {
            return false;
        }
        encoded.data.size = 0;
        encoded.data.ensureCapacity(inputLength + block.rowCount * plan.getMaxComputedLength());

        loop.encodeRows(
                records.getBytes(),
                records.getFieldEnds(),
                records.getRecordStarts(),
                records.getFirstField(firstRecord),
                firstRecord,
                block.rowCount,
                block.words,
                encoded);
        if (target.format.hasAmbiguousRow(encoded)) {
            return false;
        }
        FastPath.GENERATED_OUTPUT.recordUse();
        for (int counterIndex = 0; counterIndex < counts.length; counterIndex++) {
            countKeys(block, counterIndex);
        }
        target.sink.accept(encoded);
        return true;
    }

    @DontInline
    private void countKeys(RowBlock block, int counterIndex) {
        for (int row = 0; row < block.rowCount; row++) {
            int key = (int) block.words[row * block.rowWordCount + counterIndex];
            if (key >= counts[counterIndex].length) {
                counts[counterIndex] = Arrays.copyOf(counts[counterIndex], 2 * key + 1);
            }
            counts[counterIndex][key]++;
        }
    }

    @Override
    public boolean isEffective() {
        return true;
    }

    @Override
    public void finish() {
        List<byte[]> keyTexts = dictionary.listTexts();
        BytesVector[] keys = {new BytesVector(capacity)};
        for (int counterIndex = 0; counterIndex < counts.length; counterIndex++) {
            PartialAggregationSink counter = target.counters.get(counterIndex);
            MaterializedBatch states = counter.getStateSpec().createStateBatch(capacity);
            DecimalVector totals = (DecimalVector) states.columns[0];
            for (int key = 0; key < counts[counterIndex].length; key++) {
                if (counts[counterIndex][key] > 0) {
                    states.clear();
                    SelectionVector rows = states.selectFirst(1);
                    keys[0].beginWrite(rows)
                            .set(0, keyTexts.get(key), 0, SwarBytes.getUnpaddedLength(keyTexts.get(key)));
                    totals.set(0, counts[counterIndex][key], 0);
                    totals.detectCommonScale(1);
                    counter.writeStates(keys, states.columns, rows);
                }
            }
        }
    }
}
