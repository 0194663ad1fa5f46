package dev.tally.exec.window;

import dev.tally.hash.BytesHashTable;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Computes window functions whose frames end at or before the current row, from a small state for each partition.
///
/// It fails if a partition's rows do not arrive in the window's order, if a frame includes a later row that ties with
/// the current one, or if the states exceed their limits.
public final class StreamingEvaluator {
    /// The most preceding rows whose values a partition's state holds for one function.
    private static final int MAX_FRAME_ROWS = 400;

    /// A partition's state starts with its row count. With order keys, it also has the rank, the dense rank and the
    /// cell of the last row's key.
    private static final int ROW_COUNT = 0;

    private static final int RANK = 1;
    private static final int DENSE_RANK = 2;
    private static final int ORDER_KEY = 3;

    /// The state of an aggregate is its number of non-null values, a cell with its result, and the frame's cells.
    private static final int AGGREGATE_WORDS = 1 + StateCells.WORD_COUNT;

    private final List<WindowFunction> functions;

    private final boolean allowsPeers;
    private final long maxBytes;
    private final StateCells cells = new StateCells();

    /// The offset of each function's state in a partition's.
    private final int[] stateOffsets;

    private final BytesHashTable table;
    private final MaterializedBatch results;
    private final int[] entries;
    private final long[] rowNumbers;
    private final long[] ranks;
    private final long[] denseRanks;

    StreamingEvaluator(
            List<WindowFunction> functions,
            List<LogicalType> inputTypes,
            boolean hasOrderKeys,
            int capacity,
            long maxBytes) {
        this.functions = functions;

        this.maxBytes = maxBytes;
        allowsPeers = functions.stream().noneMatch(StreamingEvaluator::readsPeers);
        stateOffsets = new int[functions.size()];
        int stateWords = hasOrderKeys ? ORDER_KEY + StateCells.WORD_COUNT : 1;
        List<LogicalType> resultTypes = new ArrayList<>();
        for (int index = 0; index < functions.size(); index++) {
            stateOffsets[index] = stateWords;
            stateWords += countStateWords(functions.get(index));
            resultTypes.add(functions.get(index).getResultType(inputTypes));
        }
        table = new BytesHashTable(
                stateWords, capacity, ThreadLocalRandom.current().nextLong());
        results = new MaterializedBatch(resultTypes, capacity);
        entries = new int[capacity];
        rowNumbers = new long[capacity];
        ranks = new long[capacity];
        denseRanks = new long[capacity];
    }

    /// Whether `function` reads only the current row, earlier ones, and peers that may turn out not to exist.
    public static boolean supports(WindowFunction function, boolean hasOrderKeys) {
        WindowFrame frame = function.frame();
        boolean endsAtCurrentRow = frame.endOffset() == 0 && (hasOrderKeys || !frame.includesPeers());
        return switch (function.kind()) {
            case ROW_NUMBER -> true;
            case RANK, DENSE_RANK -> hasOrderKeys;
            case PARTITION_SIZE, LAST_VALUE -> false;
            case FIRST_VALUE ->
                isUnbounded(frame)
                        ? frame.endOffset() >= 0
                        : frame.startOffset() == frame.endOffset() && countFrameCells(frame) > 1;
            case COUNT, SUM -> endsAtCurrentRow && (isUnbounded(frame) || countFrameCells(frame) > 0);
            case MIN, MAX, MIN_BYTES -> endsAtCurrentRow && isUnbounded(frame);
        };
    }

    private static boolean isUnbounded(WindowFrame frame) {
        return frame.startOffset() == WindowFrame.DEFAULT.startOffset();
    }

    /// Returns the number of rows from the frame's start to the current row, or 0 if they cannot be stored.
    private static int countFrameCells(WindowFrame frame) {
        return frame.startOffset() <= 0 && frame.startOffset() >= -MAX_FRAME_ROWS ? 1 - (int) frame.startOffset() : 0;
    }

    private static boolean readsPeers(WindowFunction function) {
        return function.kind().isAggregate() && function.frame().includesPeers();
    }

    private static int countStateWords(WindowFunction function) {
        int cellCount = countFrameCells(function.frame());
        if (function.kind() == WindowFunction.Kind.FIRST_VALUE) {
            return StateCells.WORD_COUNT * Math.max(1, cellCount - 1);
        }
        return function.kind().isAggregate() ? AGGREGATE_WORDS + StateCells.WORD_COUNT * cellCount : 0;
    }

    /// A vector for each function, after [#tryEvaluate] has succeeded.
    Vector[] getResults() {
        return results.columns;
    }

    /// Evaluates the next batch, and returns whether that succeeded. After a failure, it must not be called again.
    ///
    /// @param inputs gives the column at a function's channel
    /// @param rows all rows of the batch
    boolean tryEvaluate(
            BytesVector partitionKeys,
            @Nullable BytesVector orderKeys,
            IntFunction<Vector> inputs,
            SelectionVector rows) {
        table.findAll(partitionKeys, rows, entries, true);
        long[] states = table.getEntries();
        numberRows(states, rows.count);
        boolean isValid = orderKeys == null || tryRankRows(orderKeys, states, rows.count);
        results.clearText();
        for (int index = 0; isValid && index < functions.size(); index++) {
            isValid = tryEvaluate(index, inputs, states, rows.count);
        }
        return isValid && table.getSizeInBytes() + cells.getRetainedBytes() <= maxBytes;
    }

    private boolean tryEvaluate(int index, IntFunction<Vector> inputs, long[] states, int rowCount) {
        WindowFunction function = functions.get(index);
        int offset = stateOffsets[index];
        int cellCount = countFrameCells(function.frame());
        Vector out = results.columns[index];
        return switch (function.kind()) {
            case ROW_NUMBER -> copyIntegers(rowNumbers, rowCount, out);
            case RANK -> copyIntegers(ranks, rowCount, out);
            case DENSE_RANK -> copyIntegers(denseRanks, rowCount, out);
            case FIRST_VALUE ->
                cellCount == 0
                        ? tryLoadFirstValues(inputs.apply(function.channel()), states, offset, rowCount, out)
                        : tryLag(inputs.apply(function.channel()), cellCount - 1, states, offset, rowCount, out);
            case COUNT, SUM ->
                trySum(
                        (DecimalVector) inputs.apply(function.channel()),
                        function.kind() == WindowFunction.Kind.SUM,
                        cellCount,
                        offset,
                        rowCount,
                        (DecimalVector) out);
            default -> tryFindExtrema(inputs.apply(function.channel()), function.kind(), offset, rowCount, out);
        };
    }

    @DontInline
    private void numberRows(long[] states, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            rowNumbers[row] = ++states[entries[row] + ROW_COUNT];
        }
    }

    @DontInline
    private boolean tryRankRows(BytesVector orderKeys, long[] states, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            int entry = entries[row];
            int order = rowNumbers[row] == 1 ? 1 : cells.compareText(orderKeys, row, states, entry + ORDER_KEY);
            if (order > 0 && cells.tryStore(orderKeys, row, states, entry + ORDER_KEY)) {
                states[entry + RANK] = rowNumbers[row];
                states[entry + DENSE_RANK]++;
            } else if (order != 0 || !allowsPeers) {
                return false;
            }
            ranks[row] = states[entry + RANK];
            denseRanks[row] = states[entry + DENSE_RANK];
        }
        return true;
    }

    private static boolean copyIntegers(long[] values, int rowCount, Vector out) {
        System.arraycopy(values, 0, ((DecimalVector) out).unscaledValues, 0, rowCount);
        return true;
    }

    @DontInline
    private boolean tryLoadFirstValues(Vector values, long[] states, int offset, int rowCount, Vector out) {
        for (int row = 0; row < rowCount; row++) {
            if (rowNumbers[row] == 1 && !cells.tryStore(values, row, states, entries[row] + offset)) {
                return false;
            }
            cells.load(states, entries[row] + offset, out, row);
        }
        return true;
    }

    /// Returns the offset of the current row's cell in a ring buffer of `cellCount` cells.
    private int getRingOffset(int row, int cellCount) {
        return cellCount == 1 ? 0 : StateCells.WORD_COUNT * (int) (rowNumbers[row] % cellCount);
    }

    @DontInline
    private boolean tryLag(Vector values, int distance, long[] states, int offset, int rowCount, Vector out) {
        for (int row = 0; row < rowCount; row++) {
            int cell = entries[row] + offset + getRingOffset(row, distance);
            if (rowNumbers[row] > distance) {
                cells.load(states, cell, out, row);
            } else {
                Vectors.setNull(out, row);
            }
            if (!cells.tryStore(values, row, states, cell)) {
                return false;
            }
        }
        return true;
    }

    /// @param cellCount the number of rows in the frame, or 0 if it is unbounded
    @DontInline
    private boolean trySum(
            DecimalVector values, boolean isNullIfEmpty, int cellCount, int offset, int rowCount, DecimalVector out) {
        long[] states = table.getEntries();
        boolean isValid = true;
        for (int row = 0; row < rowCount; row++) {
            int state = entries[row] + offset;
            if (cellCount > 0) {
                int cell = state + AGGREGATE_WORDS + getRingOffset(row, cellCount);
                isValid &=
                        rowNumbers[row] <= cellCount || tryAdd(states[cell], (int) states[cell + 1], -1, states, state);
                isValid &= cells.tryStore(values, row, states, cell);
            }
            isValid &= tryAdd(values.unscaledValues[row], values.scales[row], 1, states, state);
            if (isNullIfEmpty && states[state] == 0) {
                out.setNull(row);
            } else {
                out.set(row, states[state + 1], (int) states[state + 2]);
            }
        }
        return isValid;
    }

    /// Adds a value, times `sign`, to the aggregate at `state`. Returns false if either is not compact.
    private static boolean tryAdd(long unscaledValue, int scale, int sign, long[] states, int state) {
        if (scale < 0) {
            return scale != DecimalVector.BIG;
        }
        long sum = states[state + 1];
        long term = unscaledValue;
        int sumScale = (int) states[state + 2];
        if (scale != sumScale) {
            sum = Decimals.scaleUp(sum, Math.max(0, scale - sumScale));
            term = Decimals.scaleUp(term, Math.max(0, sumScale - scale));
            states[state + 2] = Math.max(scale, sumScale);
        }
        states[state] += sign;
        states[state + 1] = sum + sign * term;
        return Decimals.isCompact(sum) && Decimals.isCompact(term) && Decimals.isCompact(sum + sign * term);
    }

    @DontInline
    private boolean tryFindExtrema(Vector values, WindowFunction.Kind kind, int offset, int rowCount, Vector out) {
        long[] states = table.getEntries();
        for (int row = 0; row < rowCount; row++) {
            int state = entries[row] + offset;
            if (!values.isNull(row)
                    && (states[state]++ == 0 || isBetter(values, row, kind, states, state + 1))
                    && !cells.tryStore(values, row, states, state + 1)) {
                return false;
            }
            if (states[state] == 0) {
                out.setNull(row);
            } else {
                cells.load(states, state + 1, out, row);
            }
        }
        return true;
    }

    /// A big decimal counts as better, so that storing it fails.
    private boolean isBetter(Vector values, int row, WindowFunction.Kind kind, long[] states, int cell) {
        if (!(values instanceof DecimalVector numbers)) {
            return cells.compareText((BytesVector) values, row, states, cell) < 0;
        }
        if (numbers.scales[row] == DecimalVector.BIG) {
            return true;
        }
        int order = Decimals.compare(
                numbers.unscaledValues[row], numbers.scales[row], states[cell], (int) states[cell + 1]);
        return kind == WindowFunction.Kind.MAX ? order > 0 : order < 0;
    }
}
