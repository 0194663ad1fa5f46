package dev.tally.exec.window;

import dev.tally.type.Decimals;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;

/// The exact sum over a frame. Each row is added once when it enters the frame, and subtracted once when it
/// leaves.
final class SlidingSum implements WindowEvaluator {
    private final WindowFunction function;
    private final PageCursor startCursor;
    private final PageCursor endCursor;
    /// The rows that the sum covers, and how many of them are not null.
    private long start;

    private long end;
    private long valueCount;
    /// The sum is `unscaledSum` at `scale`, plus `overflow`, which takes the terms that do not fit.
    private long unscaledSum;

    private int scale;
    private BigDecimal overflow = BigDecimal.ZERO;

    SlidingSum(WindowFunction function, PageCache pages) {
        this.function = function;
        startCursor = new PageCursor(pages);
        endCursor = new PageCursor(pages);
    }

    @Override
    public void evaluate(WindowPosition position, Vector out, int outRow) {
        long frameStart = function.frame().getStart(position);
        if (frameStart >= end) {
            start = end = frameStart;
            valueCount = unscaledSum = scale = 0;
            overflow = BigDecimal.ZERO;
        }
        for (; start < frameStart; start++) {
            accumulate(startCursor, start, -1);
        }
        for (long frameEnd = function.frame().getEnd(position); end < frameEnd; end++) {
            accumulate(endCursor, end, 1);
        }
        DecimalVector sums = (DecimalVector) out;
        if (valueCount == 0 && function.kind() == WindowFunction.Kind.SUM) {
            sums.setNull(outRow);
        } else if (overflow.signum() == 0) {
            sums.set(outRow, unscaledSum, scale);
        } else {
            sums.set(outRow, overflow.add(BigDecimal.valueOf(unscaledSum, scale)));
        }
    }

    private void accumulate(PageCursor cursor, long row, int sign) {
        int index = cursor.seek(row);
        DecimalVector values = (DecimalVector) cursor.getColumn(function.channel());
        if (values.isNull(index)) {
            return;
        }
        valueCount += sign;
        int valueScale = values.scales[index];
        if (valueScale >= 0) {
            int commonScale = Math.max(scale, valueScale);
            long sum = Decimals.scaleUp(unscaledSum, commonScale - scale);
            long term = Decimals.scaleUp(values.unscaledValues[index], commonScale - valueScale);
            if (Decimals.isCompact(sum) && Decimals.isCompact(term) && Decimals.isCompact(sum + sign * term)) {
                unscaledSum = sum + sign * term;
                scale = commonScale;
                return;
            }
        }
        overflow =
                sign > 0 ? overflow.add(values.getBigDecimal(index)) : overflow.subtract(values.getBigDecimal(index));
    }
}
