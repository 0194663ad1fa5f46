package dev.tally.exec.scan;

import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.StoragePath;
import dev.tally.format.ColumnarFormats;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.text.FileFormat;
import dev.tally.type.ColumnType;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// The row groups of a columnar file that start in a split. Each is one chunk.
final class RowGroupSplit extends OpenSplit {
    /// The leading rows of a row group.
    ///
    /// @param firstRow the zero-based index in the file
    record Slice(int chunkIndex, int rowGroup, long firstRow, long rowCount, long byteCount) {}

    final ColumnarInput input;
    final ColumnarReader reader;
    /// The indexes of the fields that the job reads.
    final Set<Integer> fields;

    private final StoragePath path;
    private final List<Slice> slices = new ArrayList<>();
    private final AtomicInteger claimedCount = new AtomicInteger();
    private boolean isPrioritized;

    /// @param isSample whether to read, from the row group at the start of `split`, rows in proportion to its size
    RowGroupSplit(FileSplit split, SourceFile sourceFile, StoragePath path, boolean isSample, int threadCount)
            throws IOException {
        super(split, sourceFile);
        this.path = path;
        fields = new TreeSet<>(sourceFile.mapping().fieldIndexes());
        fields.remove(-1);
        FileFormat.Columnar format = (FileFormat.Columnar) sourceFile.format();
        input = ColumnarFormats.openInput(
                sourceFile.name(), format.kind(), path, sourceFile.size(), sourceFile.version());
        reader = ColumnarFormats.openReader(input, format.footerCache(), threadCount);
        long firstRow = 0;
        for (int index = 0; index < reader.getRowGroups().size(); index++) {
            ColumnarReader.RowGroup rowGroup = reader.getRowGroups().get(index);
            long offset = rowGroup.offset();
            long rowCount = 0;
            if (!isSample && offset >= split.from() && offset < split.to()) {
                rowCount = rowGroup.rowCount();
            } else if (isSample && offset <= split.from() && split.from() < offset + rowGroup.byteCount()) {
                rowCount = Math.ceilDiv(rowGroup.rowCount() * (split.to() - split.from()), rowGroup.byteCount());
            }
            if (rowCount > 0) {
                slices.add(new Slice(
                        slices.size(), index, firstRow, Math.min(rowCount, rowGroup.rowCount()), rowGroup.byteCount()));
            }
            firstRow += rowGroup.rowCount();
        }
    }

    /// Makes threads claim the slices in ascending order of `priority`, which is of a row group. Each thread calls this
    /// before it claims one.
    synchronized void prioritizeSlices(IntToDoubleFunction priority) {
        if (!isPrioritized) {
            isPrioritized = true;
            double[] priorities = new double[reader.getRowGroups().size()];
            slices.forEach(slice -> priorities[slice.rowGroup()] = priority.applyAsDouble(slice.rowGroup()));
            slices.sort(Comparator.comparingDouble(slice -> priorities[slice.rowGroup()]));
        }
    }

    /// Returns null when all have been claimed.
    @Nullable
    Slice claimSlice() {
        int index = claimedCount.getAndIncrement();
        return index < slices.size() ? slices.get(index) : null;
    }

    /// Returns null if the file has no usable statistics for `field`.
    ColumnarReader.@Nullable Bounds getBounds(int rowGroup, int field) {
        try {
            return reader.getBounds(rowGroup, field);
        } catch (IOException | RuntimeException e) {
            throw input.translateError(e);
        }
    }

    /// Returns false if statistics show that `fields` have no infinity and no date outside the supported years.
    boolean mayHaveOutOfRangeValues(int rowGroup) {
        for (int field : fields) {
            ColumnType type = reader.getFields().get(field).type();
            LogicalType logicalType = type.getLogicalType();
            if ((type.isFloatingPoint() || logicalType.isDate())
                    && !(getBounds(rowGroup, field) instanceof ColumnarReader.NumericBounds bounds
                            && isInRange(bounds.min(), logicalType)
                            && isInRange(bounds.max(), logicalType))) {
                return true;
            }
        }
        return false;
    }

    static boolean isInRange(BigDecimal bound, LogicalType type) {
        double seconds = type.isDate() ? Math.floor(bound.doubleValue()) : 0;
        return seconds >= EpochDays.MIN_EPOCH_SECOND && seconds <= EpochDays.MAX_EPOCH_SECOND;
    }

    /// Fails if the file has changed since it was listed.
    void verifyRead() {
        try {
            if (sourceFile.version() != null) {
                sourceFile.version().verifyRead(path);
            }
        } catch (IOException e) {
            throw IoErrors.createReadError(sourceFile.name(), e);
        }
    }

    @Override
    long getChunkCount() {
        return slices.size();
    }

    @Override
    boolean isSampleTaken() {
        return true;
    }

    /// Row numbers are relative to the file, so a split adds no lines before those of the next.
    @Override
    ScanStatistics.SplitResult toSplitResult() {
        return new ScanStatistics.SplitResult(split, 0, false);
    }

    @Override
    void closeFile() {
        IoErrors.closeQuietly(reader);
    }
}
