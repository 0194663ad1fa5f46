package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.List;

/// Scans the sorted records of the holistic inputs, and passes each group's values to its accumulators. A group may
/// span any number of ranges. For quantiles, a group's first record is the value count from [QuantileCountWriter].
final class SortedAggregator {
    private final List<AggregationSpec.HolisticInput> holisticInputs;
    private final HolisticResultWriter resultWriter;

    /// The key of the value being counted, without its position.
    private final PaddedByteBuffer currentKey = new PaddedByteBuffer();

    private SortedAccumulator[] accumulators = {};
    private AggregationSpec.HolisticKind kind = AggregationSpec.HolisticKind.COUNTED;
    private int valueStart;
    private long count;
    private long position;
    private boolean groupStarted;

    SortedAggregator(AggregationSpec spec, HolisticResultWriter resultWriter) {
        this.resultWriter = resultWriter;
        holisticInputs = spec.holisticInputs();
    }

    void add(MsbRadixSorter sorted) {
        byte[] bytes = sorted.data.bytes;
        for (int i = 0; i < sorted.recordCount; i++) {
            int start = RecordLayout.getKeyOffset(bytes, sorted.recordOffsets[i]);
            int length = RecordLayout.getKeyLength(bytes, sorted.recordOffsets[i]) - StateWriter.POSITION_BYTES;
            if (length != currentKey.size || !SwarBytes.rangeEquals(bytes, start, currentKey.bytes, 0, length)) {
                beginValue(bytes, start, length);
            }
            if (kind == AggregationSpec.HolisticKind.ORDERED) {
                for (SortedAccumulator accumulator : accumulators) {
                    OrderedValueAggregator.addValue(bytes, sorted.recordOffsets[i], accumulator);
                }
            } else {
                count += VectorSerde.readInteger(bytes, start + length + StateWriter.POSITION_BYTES);
            }
        }
    }

    private void beginValue(byte[] bytes, int start, int length) {
        boolean sameGroup = currentKey.size > 0
                && length > valueStart
                && SwarBytes.rangeEquals(bytes, start, currentKey.bytes, 0, valueStart);
        endValue();
        if (!sameGroup) {
            endGroup();
            valueStart = HolisticKeyLayout.getValueOffset(bytes, start) - start;
            accumulators = resultWriter
                    .getAccumulators(HolisticKeyLayout.getInputIndex(bytes, start))
                    .toArray(new SortedAccumulator[0]);
            kind = holisticInputs
                    .get(HolisticKeyLayout.getInputIndex(bytes, start))
                    .kind();
            if (kind != AggregationSpec.HolisticKind.QUANTILE) {
                beginGroup();
            }
        }
        currentKey.size = 0;
        SwarBytes.copy(bytes, start, currentKey.ensureCapacity(length), 0, length);
        currentKey.size = length;
        count = 0;
        position = Long.reverseBytes(SwarBytes.getLong(bytes, start + length));
    }

    private void endValue() {
        if (currentKey.size == 0 || kind == AggregationSpec.HolisticKind.ORDERED) {
            return;
        }
        if (!groupStarted) {
            beginGroup();
            return;
        }
        for (SortedAccumulator accumulator : accumulators) {
            accumulator.add(currentKey.bytes, valueStart, currentKey.size - valueStart, count, position);
        }
    }

    private void beginGroup() {
        for (SortedAccumulator accumulator : accumulators) {
            accumulator.beginGroup(count);
        }
        groupStarted = true;
    }

    private void endGroup() {
        if (groupStarted) {
            resultWriter.add(currentKey.bytes, 0);
        }
        groupStarted = false;
    }

    /// Ends the last group.
    void flush() {
        endValue();
        endGroup();
        currentKey.size = 0;
    }
}
