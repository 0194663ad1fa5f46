package dev.tally.bench.data;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/// Writes a range of rows. Each block has its own random generator, so blocks can be generated in any order.
public final class RowBlockWriter {
    static final int ROWS_PER_BLOCK = 1 << 15;

    /// The row count of the entire data set.
    final long totalRowCount;

    private final DataSet data;
    private final long endRowIndex;
    private final SplittableRandom random;
    private final StringBuilder text = new StringBuilder();
    private long rowIndex;
    private boolean inRow;

    RowBlockWriter(DataSet data, long seed, long firstRowIndex, long endRowIndex, long totalRowCount) {
        this.data = data;
        this.endRowIndex = endRowIndex;
        this.totalRowCount = totalRowCount;
        rowIndex = firstRowIndex;
        random = new SplittableRandom(new SplittableRandom(seed).nextLong() + firstRowIndex);
    }

    void writeRows(Consumer<RowBlockWriter> rowWriter) {
        for (; rowIndex < endRowIndex; rowIndex++) {
            rowWriter.accept(this);
            endRow();
        }
    }

    void endRow() {
        text.append(data.getLineTerminator());
        inRow = false;
    }

    /// Returns the 0-based index of the current row in the data set.
    long getRowIndex() {
        return rowIndex;
    }

    /// Starts a new field.
    RowBlockWriter addField() {
        if (inRow) {
            text.append(data.format().delimiter);
        }
        inRow = true;
        return this;
    }

    RowBlockWriter addField(String value) {
        return addField().add(value);
    }

    RowBlockWriter addField(long value) {
        return addField().add(value);
    }

    RowBlockWriter add(String value) {
        text.append(value);
        return this;
    }

    RowBlockWriter add(long value) {
        text.append(value);
        return this;
    }

    RowBlockWriter addPadded(long value, int width) {
        String digits = Long.toString(value);
        text.repeat('0', Math.max(0, width - digits.length())).append(digits);
        return this;
    }

    /// Appends `unscaledValue` with `scale` digits after the decimal point.
    RowBlockWriter addDecimal(long unscaledValue, int scale) {
        long scaleFactor = Math.powExact(10L, scale);
        long magnitude = Math.abs(unscaledValue);
        return add(unscaledValue < 0 ? "-" : "")
                .add(magnitude / scaleFactor)
                .add(".")
                .addPadded(magnitude % scaleFactor, scale);
    }

    /// Returns a uniformly distributed number from `min` to `max`, inclusive.
    long nextUniform(long min, long max) {
        return random.nextLong(min, max + 1);
    }

    long nextGaussian(double mean, double deviation) {
        return Math.round(random.nextGaussian(mean, deviation));
    }

    /// Returns a rank from 1 to `maxRank`, with a probability roughly inversely proportional to the rank.
    long nextZipf(long maxRank) {
        return (long) StrictMath.pow(maxRank + 1.0, random.nextDouble());
    }

    String pickRandom(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    byte[] toBytes() {
        return text.toString().getBytes(data.getCharset());
    }
}
