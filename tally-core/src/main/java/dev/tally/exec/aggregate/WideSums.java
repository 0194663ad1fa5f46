package dev.tally.exec.aggregate;

import dev.tally.type.Decimal128;
import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The 256-bit sums of the values that do not fit a [DecimalSumAccumulator]'s state. 128 bits are too few: the squares
/// of 17-digit numbers have 34 digits before their scales are aligned.
///
/// Scales are divided into bands, and a state has one sum for each band that it uses, at the band's highest scale. So
/// one multiplication aligns a value, no sum is ever rescaled, and 2^64 values of 188 bits cannot overflow.
final class WideSums {
    private static final int WORD_COUNT = 4;
    private static final int BAND_WIDTH = Decimal128.MAX_LONG_EXPONENT + 1;
    private static final int BAND_COUNT = Decimal128.MAX_SCALE / BAND_WIDTH + 1;

    /// For each band, maps a state index to the offset of its sum in `words`, or to 0 if it has none.
    private final int[][] sumOffsets = new int[BAND_COUNT][0];

    /// Two's complement integers, least significant word first.
    private long[] words = {};

    private int sumCount;

    /// Bit `n` is set if a value had the scale `n` modulo the band's width.
    private final int[] usedScales = new int[BAND_COUNT];

    /// Adds the 128-bit unscaled value `high`, `low` to the sum of `stateIndex`.
    void add(int stateIndex, long high, long low, int scale) {
        int band = scale / BAND_WIDTH;
        int bandScale = scale - band * BAND_WIDTH;
        int[] offsets = sumOffsets[band];
        int offset = stateIndex < offsets.length ? offsets[stateIndex] : 0;
        offset = offset == 0 ? createSum(band, stateIndex) : offset;
        usedScales[band] |= 1 << bandScale;

        long factor = Decimals.powerOfTen(BAND_WIDTH - 1 - bandScale);
        long[] sum = words;
        long first = low * factor;
        long firstSum = sum[offset] + first;
        // The factor has 60 bits, so neither high word overflows when it takes the carries.
        long firstCarry = Math.unsignedMultiplyHigh(low, factor) + Decimal128.getCarry(firstSum, first);
        long second = high * factor + firstCarry;
        long secondSum = sum[offset + 1] + second;
        long third = Math.multiplyHigh(high, factor)
                + Decimal128.getCarry(second, firstCarry)
                + Decimal128.getCarry(secondSum, second);
        long thirdSum = sum[offset + 2] + third;
        sum[offset + 3] += (third >> 63) + Decimal128.getCarry(thirdSum, third);
        sum[offset + 2] = thirdSum;
        sum[offset + 1] = secondSum;
        sum[offset] = firstSum;
    }

    @DontInline
    private int createSum(int band, int stateIndex) {
        if (stateIndex >= sumOffsets[band].length) {
            sumOffsets[band] = Arrays.copyOf(sumOffsets[band], stateIndex + 1 + stateIndex / 2);
        }
        int offset = ++sumCount * WORD_COUNT;
        if (offset + WORD_COUNT > words.length) {
            words = Arrays.copyOf(words, 2 * offset);
        }
        sumOffsets[band][stateIndex] = offset;
        return offset;
    }

    /// Returns the sum of `stateIndex`, or null if it has none.
    @Nullable
    BigDecimal getSum(int stateIndex) {
        BigDecimal total = null;
        for (int band = 0; sumCount > 0 && band < BAND_COUNT; band++) {
            int offset = stateIndex < sumOffsets[band].length ? sumOffsets[band][stateIndex] : 0;
            if (offset != 0) {
                ByteBuffer bytes = ByteBuffer.allocate(WORD_COUNT * Long.BYTES);
                for (int i = WORD_COUNT - 1; i >= 0; i--) {
                    bytes.putLong(words[offset + i]);
                }
                int maxScale = band * BAND_WIDTH + Integer.SIZE - 1 - Integer.numberOfLeadingZeros(usedScales[band]);
                BigDecimal sum = new BigDecimal(new BigInteger(bytes.array()), (band + 1) * BAND_WIDTH - 1)
                        .setScale(maxScale, RoundingMode.UNNECESSARY);
                total = total == null ? sum : total.add(sum);
            }
        }
        return total;
    }

    long getRetainedBytes() {
        long bytes = (long) Long.BYTES * words.length;
        for (int[] offsets : sumOffsets) {
            bytes += (long) Integer.BYTES * offsets.length;
        }
        return bytes;
    }

    void clear() {
        Arrays.fill(sumOffsets, new int[0]);
        Arrays.fill(usedScales, 0);
        words = new long[0];
        sumCount = 0;
    }
}
