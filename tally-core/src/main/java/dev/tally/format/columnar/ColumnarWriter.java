package dev.tally.format.columnar;

import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.SelectionVector;
import java.io.IOException;
import java.io.OutputStream;

/// Writes files of one schema. Row groups are encoded independently, in parallel, and then appended in order.
public interface ColumnarWriter {
    /// No batch spans a multiple of this many rows of its row group. An encoder ends pages only there, so that its
    /// bytes do not depend on the other batch boundaries.
    int BATCH_ALIGNMENT = 2048;

    /// Encodes one row group after another, on one thread.
    interface RowGroupEncoder extends AutoCloseable {
        /// Appends every row of a batch that has a column for each field. The values of a text column must be stored in
        /// row order.
        void addBatch(SelectionVector rows);

        /// Replaces the contents of `out` with the bytes for [FileAssembler#appendRowGroup].
        void finishRowGroup(PaddedByteBuffer out);

        @Override
        void close();
    }

    /// Writes one file.
    interface FileAssembler {
        void appendRowGroup(byte[] bytes, int start, int end) throws IOException;

        /// Writes the footer. Does not close the underlying stream.
        void finish() throws IOException;
    }

    /// Creates an encoder for batches of at most `capacity` rows.
    RowGroupEncoder createEncoder(int capacity);

    FileAssembler createFile(OutputStream out);
}
