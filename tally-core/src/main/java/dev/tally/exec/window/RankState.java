package dev.tally.exec.window;

import dev.tally.exchange.RecordLayout;
import dev.tally.util.SwarBytes;
import java.io.Serializable;

/// The row number, rank and dense rank within the current partition of a scan over sorted records. States of adjacent
/// ranges can be computed independently and concatenated, which carries ranks across Hadoop reducers.
public final class RankState implements Serializable {
    private static final long serialVersionUID = 1;

    /// The key prefix that is equal for rows of the same rank.
    private static final class BoundaryKey implements Serializable {
        private static final long serialVersionUID = 1;

        private byte[] key = new byte[SwarBytes.PADDING];
        private int partitionKeyLength = -1;
        private int length;

        void set(byte[] bytes, int start, int newPartitionKeyLength, int newLength) {
            if (key.length < newLength + SwarBytes.PADDING) {
                key = new byte[2 * newLength + SwarBytes.PADDING];
            }
            SwarBytes.copy(bytes, start, key, 0, newLength);
            partitionKeyLength = newPartitionKeyLength;
            length = newLength;
        }

        boolean isSamePartition(byte[] bytes, int start, int otherPartitionKeyLength) {
            return partitionKeyLength == otherPartitionKeyLength
                    && SwarBytes.rangeEquals(key, 0, bytes, start, partitionKeyLength);
        }

        boolean isSameRank(byte[] bytes, int start, int otherLength) {
            return length == otherLength && SwarBytes.rangeEquals(key, 0, bytes, start, length);
        }
    }

    private final BoundaryKey firstKey = new BoundaryKey();
    private final BoundaryKey lastKey = new BoundaryKey();
    private long recordCount;
    private long rowNumber;
    private long rank;
    private long denseRank;

    void addRecord(byte[] block, int record) {
        int start = RecordLayout.getKeyOffset(block, record);
        int partitionKeyLength = RankingSpec.getPartitionKeyLength(block, record);
        int length = RankingSpec.getRankKeyLength(block, record);
        if (recordCount++ == 0) {
            firstKey.set(block, start, partitionKeyLength, length);
        }
        if (!lastKey.isSamePartition(block, start, partitionKeyLength)) {
            rowNumber = 0;
            denseRank = 0;
        }
        if (++rowNumber == 1 || !lastKey.isSameRank(block, start, length)) {
            rank = rowNumber;
            denseRank++;
            lastKey.set(block, start, partitionKeyLength, length);
        }
    }

    /// Returns the state after the records of this state followed by those of `next`.
    public RankState concat(RankState next) {
        RankState lastState = next.recordCount == 0 ? this : next;
        RankState combined = new RankState();
        combined.lastKey.set(lastState.lastKey.key, 0, lastState.lastKey.partitionKeyLength, lastState.lastKey.length);
        combined.recordCount = recordCount + next.recordCount;
        combined.rowNumber = lastState.rowNumber;
        combined.rank = lastState.rank;
        combined.denseRank = lastState.denseRank;
        if (next.recordCount > 0 && lastKey.isSamePartition(next.lastKey.key, 0, next.lastKey.partitionKeyLength)) {
            boolean tied = lastKey.isSameRank(next.firstKey.key, 0, next.firstKey.length);
            combined.rowNumber += rowNumber;
            combined.rank = tied && next.denseRank == 1 ? rank : rowNumber + next.rank;
            combined.denseRank += tied ? denseRank - 1 : denseRank;
        }
        return combined;
    }

    /// Returns the number of records added, over all partitions.
    long getRecordCount() {
        return recordCount;
    }

    long getRowNumber() {
        return rowNumber;
    }

    long getRank() {
        return rank;
    }

    long getDenseRank() {
        return denseRank;
    }
}
