package dev.tally.exec.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.type.Decimals;
import dev.tally.type.SortKeyCodec;
import dev.tally.vector.BytesVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/// The aggregates that take `distinct`, other than `count`. A [SortedAccumulator] receives each value once.
final class DistinctAccumulators {
    private DistinctAccumulators() {}

    static final class SumAccumulator implements SortedAccumulator {
        private final boolean isAverage;
        private BigDecimal sum = BigDecimal.ZERO;
        private long distinctCount;

        SumAccumulator(boolean isAverage) {
            this.isAverage = isAverage;
        }

        @Override
        public void beginGroup(long valueCount) {
            sum = BigDecimal.ZERO;
            distinctCount = 0;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            sum = sum.add(SortKeyCodec.decodeDecimal(key, start));
            distinctCount++;
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((BytesVector) out)
                    .set(
                            row,
                            Decimals.format(
                                    isAverage ? Decimals.divide(sum, BigDecimal.valueOf(distinctCount)) : sum, false));
        }
    }

    /// Concatenates the values in the order of their first occurrence.
    static final class StringAggAccumulator implements SortedAccumulator {
        private record Occurrence(long position, String value) {}

        private final String separator;
        private final int separatorBytes;
        private final String name;
        private final List<Occurrence> occurrences = new ArrayList<>();
        private long byteCount;

        StringAggAccumulator(String separator, String name) {
            this.separator = separator;
            this.name = name;
            separatorBytes = separator.getBytes(UTF_8).length;
        }

        @Override
        public void beginGroup(long valueCount) {
            occurrences.clear();
            byteCount = -separatorBytes;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            String value = SortKeyCodec.decodeText(key, start);
            byteCount += separatorBytes + value.getBytes(UTF_8).length;
            SortedAccumulators.checkConcatenatedSize(name, byteCount);
            occurrences.add(new Occurrence(position, value));
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((BytesVector) out)
                    .set(
                            row,
                            occurrences.stream()
                                    .sorted(Comparator.comparingLong(Occurrence::position))
                                    .map(Occurrence::value)
                                    .collect(Collectors.joining(separator)));
        }
    }
}
