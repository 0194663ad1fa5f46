package dev.tally.exec.aggregate;

import dev.tally.DataException;
import dev.tally.type.Decimals;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// The implementations of [SortedAccumulator].
final class SortedAccumulators {
    private SortedAccumulators() {}

    static void checkConcatenatedSize(String name, long byteCount) {
        if (byteCount > Limits.MAX_ROW_BYTES) {
            throw new DataException(
                    name + " " + Limits.TOO_LONG_MESSAGE,
                    "Group by more keys, or keep fewer rows with filter (where ...).");
        }
    }

    /// Computes the quantile at `fraction` by exact linear interpolation between the two nearest values.
    static final class QuantileAccumulator implements SortedAccumulator {
        private final BigDecimal fraction;
        private final boolean isDiscrete;
        private BigDecimal weight = BigDecimal.ZERO;
        private BigDecimal result = BigDecimal.ZERO;
        private long lowerRank;
        private long consumedCount;

        /// @param isDiscrete whether to take the first value whose cumulative share reaches `fraction` instead
        QuantileAccumulator(BigDecimal fraction, boolean isDiscrete) {
            this.isDiscrete = isDiscrete;
            this.fraction = fraction;
        }

        @Override
        public void beginGroup(long valueCount) {
            BigDecimal fractionalRank = isDiscrete
                    ? fraction.multiply(BigDecimal.valueOf(valueCount))
                            .setScale(0, RoundingMode.CEILING)
                            .subtract(BigDecimal.ONE)
                            .max(BigDecimal.ZERO)
                    : fraction.multiply(BigDecimal.valueOf(valueCount - 1));
            lowerRank = fractionalRank.longValue();
            weight = fractionalRank.subtract(BigDecimal.valueOf(lowerRank));
            consumedCount = 0;
        }

        /// Returns the zero-based rank of the lower value.
        long getLowerRank() {
            return lowerRank;
        }

        /// Computes the result from only the lower value and its successor.
        void interpolate(BigDecimal low, BigDecimal high) {
            result = low.add(high.subtract(low).multiply(weight));
        }

        /// Returns whether the result depends on the successor of the lower value.
        boolean needsInterpolation() {
            return weight.signum() > 0;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            if (consumedCount <= lowerRank && lowerRank < consumedCount + count) {
                result = SortKeyCodec.decodeDecimal(key, start);
            } else if (consumedCount == lowerRank + 1) {
                interpolate(result, SortKeyCodec.decodeDecimal(key, start));
            }
            consumedCount += count;
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((BytesVector) out).set(row, Decimals.format(result, false));
        }
    }

    static final class ModeAccumulator implements SortedAccumulator {
        private final PaddedByteBuffer bestKey = new PaddedByteBuffer();
        private long bestCount;
        private long bestPosition;

        @Override
        public void beginGroup(long valueCount) {
            bestCount = 0;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            if (count > bestCount || (count == bestCount && position < bestPosition)) {
                bestCount = count;
                bestPosition = position;
                bestKey.size = 0;
                bestKey.add(key, start, length);
            }
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((BytesVector) out).set(row, SortKeyCodec.decodeText(bestKey.bytes, 0));
        }
    }

    static final class ValueCountAccumulator implements SortedAccumulator {
        private long totalCount;

        @Override
        public void beginGroup(long valueCount) {
            totalCount = 0;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            totalCount += count;
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((DecimalVector) out).set(row, totalCount, 0);
        }
    }

    /// Concatenates text in the order that it arrives. Each value is followed by the separator.
    static final class StringAggAccumulator implements SortedAccumulator {
        private final byte[] separator;
        private final String name;
        private final PaddedByteBuffer concatenated = new PaddedByteBuffer();

        StringAggAccumulator(String separator, String name) {
            this.separator = SwarBytes.toPaddedArray(separator);
            this.name = name;
        }

        @Override
        public void beginGroup(long valueCount) {
            concatenated.size = 0;
        }

        @Override
        public void add(byte[] key, int start, int length, long count, long position) {
            int separatorLength = SwarBytes.getUnpaddedLength(separator);
            int end = concatenated.size + length;
            checkConcatenatedSize(name, end);
            byte[] bytes = concatenated.ensureCapacity(length + separatorLength);
            SwarBytes.copy(key, start, bytes, concatenated.size, length);
            SwarBytes.copy(separator, 0, bytes, end, separatorLength);
            concatenated.size = end + separatorLength;
        }

        @Override
        public void writeResult(Vector out, int row) {
            ((BytesVector) out)
                    .set(row, concatenated.bytes, 0, concatenated.size - SwarBytes.getUnpaddedLength(separator));
        }
    }
}
