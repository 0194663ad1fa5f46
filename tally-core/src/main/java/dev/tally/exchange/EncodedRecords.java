package dev.tally.exchange;

import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;

/// Encoded records for a [PartitionedWriter]: for each row, a key followed contiguously by a payload.
public final class EncodedRecords {
    public final RowEncoder encoder;
    public final int[] keyLengths;
    public final int[] partitions;

    public EncodedRecords(int capacity) {
        encoder = new RowEncoder(capacity);
        keyLengths = new int[capacity];
        partitions = new int[capacity];
    }

    /// Marks the bytes encoded so far as the key. Subsequent bytes are the payload.
    public void finishKeys(SelectionVector rows) {
        copyLengths(rows, keyLengths);
    }

    public void copyLengths(SelectionVector rows, int[] lengths) {
        if (rows.count > 0) {
            System.arraycopy(encoder.encoded.lengths, 0, lengths, 0, rows.rowIndexes[rows.count - 1] + 1);
        }
    }
}
