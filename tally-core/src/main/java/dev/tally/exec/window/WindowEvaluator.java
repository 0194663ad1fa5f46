package dev.tally.exec.window;

import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.List;

/// Computes one [WindowFunction] for the rows of one [SortedRun], in order.
interface WindowEvaluator {
    void evaluate(WindowPosition position, Vector out, int outRow);

    static WindowEvaluator create(WindowFunction function, List<LogicalType> inputTypes, PageCache pages) {
        return switch (function.kind()) {
            case ROW_NUMBER ->
                (position, out, row) -> ((DecimalVector) out).set(row, position.row - position.partitionStart + 1, 0);
            case RANK ->
                (position, out, row) ->
                        ((DecimalVector) out).set(row, position.peerStart - position.partitionStart + 1, 0);
            case DENSE_RANK -> (position, out, row) -> ((DecimalVector) out).set(row, position.denseRank, 0);
            case PARTITION_SIZE ->
                (position, out, row) ->
                        ((DecimalVector) out).set(row, position.partitionEnd - position.partitionStart, 0);
            case FIRST_VALUE, LAST_VALUE -> createValueEvaluator(function, new PageCursor(pages));
            case COUNT, SUM -> new SlidingSum(function, pages);
            case MIN, MAX, MIN_BYTES -> new SlidingExtremum(function, function.getResultType(inputTypes), pages);
        };
    }

    private static WindowEvaluator createValueEvaluator(WindowFunction function, PageCursor cursor) {
        return (position, out, outRow) -> {
            long start = function.frame().getStart(position);
            long end = function.frame().getEnd(position);
            if (start == end) {
                Vectors.setNull(out, outRow);
            } else {
                int index = cursor.seek(function.kind() == WindowFunction.Kind.FIRST_VALUE ? start : end - 1);
                Vectors.copy(cursor.getColumn(function.channel()), index, out, outRow);
            }
        };
    }
}
