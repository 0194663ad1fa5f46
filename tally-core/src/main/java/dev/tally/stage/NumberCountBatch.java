package dev.tally.stage;

import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.Arrays;

/// Distinct [NumberWords] as the input of a [ValueClassifyOperator]. Its values are null, and `numbers` replaces them.
final class NumberCountBatch extends RowBatch {
    final long[] columnIndexes;
    final DecimalVector numbers;

    /// The text of each column's index, which the rows of `indexes` borrow.
    private final BytesVector indexTexts;

    private final BytesVector indexes;
    private final DecimalVector counts;
    private final Vector[] columns;

    /// All zero, as those of groups are.
    private final long[] positions;

    NumberCountBatch(int columnCount, int capacity) {
        super(capacity);
        columnIndexes = new long[capacity];
        positions = new long[capacity];
        numbers = new DecimalVector(capacity);
        counts = new DecimalVector(capacity);
        indexTexts = new BytesVector(Math.min(columnCount, NumberWords.MAX_COLUMNS));
        for (int column = 0; column < indexTexts.offsets.length; column++) {
            indexTexts.set(column, Integer.toString(column));
        }
        indexTexts.setNfc(true);
        indexes = new BytesVector(capacity).shareBytes(indexTexts);
        BytesVector values = new BytesVector(capacity);
        Arrays.fill(values.lengths, BytesVector.NULL_LENGTH);
        columns = new Vector[] {indexes, values, counts};
    }

    /// Loads and selects `rowCount` words and their counts, from the index `first`.
    @DontInline
    SelectionVector load(long[] words, long[] wordCounts, int first, int rowCount) {
        clear();
        for (int row = 0; row < rowCount; row++) {
            long word = words[first + row];
            int column = NumberWords.getColumn(word);
            columnIndexes[row] = column;
            indexes.setSlice(row, indexTexts.offsets[column], indexTexts.lengths[column]);
            numbers.set(row, NumberWords.getUnscaledValue(word), NumberWords.getScale(word));
            counts.set(row, wordCounts[first + row], 0);
        }
        counts.detectCommonScale(rowCount);
        return selectFirst(rowCount);
    }

    @Override
    public Vector getColumn(int column, SelectionVector rows) {
        return columns[column];
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        return positions;
    }
}
