package dev.tally.stage;

import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.sort.RangePartitioner;
import java.io.Serializable;

/// The partitioning of one exchange. All tasks that write to it share this.
public sealed interface PartitioningScheme extends Serializable {
    /// The number of distinct hash values or key ranges, which a scheduler assigns to tasks.
    int getBucketCount();

    int getPartitionCount();

    record Hash(HashPartitioning partitioning, int sectionCount) implements PartitioningScheme {
        @Override
        public int getBucketCount() {
            return partitioning.partitionCount();
        }

        @Override
        public int getPartitionCount() {
            return sectionCount * partitioning.partitionCount();
        }
    }

    /// Ranges that one process chooses from the first records that it writes.
    record SampledRange(int rangeCount) implements PartitioningScheme {
        @Override
        public int getBucketCount() {
            return rangeCount;
        }

        @Override
        public int getPartitionCount() {
            return rangeCount;
        }
    }

    record Range(RangePartitioner partitioner) implements PartitioningScheme {
        /// One range, which its reader splits as far as it needs to.
        public static final Range SINGLE = new Range(RangePartitioner.SINGLE_RANGE);

        @Override
        public int getBucketCount() {
            return partitioner.getRangeCount();
        }

        @Override
        public int getPartitionCount() {
            return partitioner.getRangeCount();
        }
    }
}
