package dev.tally.format.columnar;

import dev.tally.vector.BytesVector;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An open columnar file. Several threads may read different row groups concurrently.
///
/// Any method may throw its library's unchecked exceptions for a corrupt file.
public interface ColumnarReader extends Closeable {
    /// The unit of splitting and pruning: a Parquet row group or an ORC stripe.
    ///
    /// @param offset the file offset of its first byte
    record RowGroup(long offset, long byteCount, long rowCount) {}

    /// Inclusive bounds of the non-null values of a field in one row group.
    sealed interface Bounds {}

    /// Bounds in the unit of the field's vector, which is epoch seconds for dates.
    record NumericBounds(BigDecimal min, BigDecimal max) implements Bounds {}

    /// Bounds in the order of unsigned UTF-8 bytes.
    @SuppressWarnings("ArrayRecordComponent")
    record StringBounds(byte[] min, byte[] max) implements Bounds {}

    /// The distinct values of a field in one row group.
    ///
    /// @param storedEntries returns a row for each entry, whose bytes are equal only for equal values of the field
    record Dictionary(Entries entries, int entryCount, Supplier<BytesVector> storedEntries) {
        /// Converts the stored entries.
        public interface Entries {
            /// Stores the first `count` entries in the first rows of `out`.
            void decode(int count, VectorBuilder out);
        }
    }

    /// The dictionary id of each row of a batch. The id of null is the entry count.
    @SuppressWarnings("ArrayRecordComponent")
    record EncodedBatch(Dictionary dictionary, int[] ids, boolean hasNulls) {}

    /// Iterates over the batches of one row group, on one thread.
    interface Cursor extends Closeable {
        /// Advances to the next batch, and returns its row count, or 0 at the end.
        int nextBatch() throws IOException;

        /// Returns null unless the batch's values of `field` are dictionary-encoded.
        default @Nullable EncodedBatch getEncodedBatch(int field) {
            return null;
        }

        /// Stores the batch's values of `field`, which has no [#getEncodedBatch], in the first rows of `out`.
        void decode(int field, VectorBuilder out);
    }

    /// Returns the columns. A struct is flattened to fields named `a.b`.
    List<Field> getFields();

    List<RowGroup> getRowGroups();

    /// Returns null if the file has no usable statistics for `field`.
    @Nullable
    Bounds getBounds(int rowGroup, int field) throws IOException;

    /// Returns whether the statistics of the floating-point `field` show an infinite value.
    boolean hasInfinity(int field);

    /// Returns the number of bytes that a cursor buffers for `field`.
    long estimateBufferBytes(int rowGroup, int field);

    /// Opens a cursor that decodes only `fields`, which is not empty.
    ///
    /// @param capacity the maximum row count of a batch
    Cursor openCursor(int rowGroup, Set<Integer> fields, int capacity, BufferPool buffers) throws IOException;
}
