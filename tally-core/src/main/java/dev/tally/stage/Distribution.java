package dev.tally.stage;

import dev.tally.exec.aggregate.HashPartitioning;
import java.io.Serializable;

/// How an operator needs its records spread over partitions. A scheduler turns this into a [PartitioningScheme].
public sealed interface Distribution extends Serializable {
    /// Whether it has key ranges whose boundaries a sample of the records can predict.
    default boolean hasSampledRanges() {
        return this instanceof Range range && range.sampling() != Sampling.NONE;
    }

    /// Records with equal keys are in one partition.
    ///
    /// @param sectionCount how many kinds of record have partitions of their own
    /// @param maxPartitionCount 1 if all keys are equal
    /// @param isReducing whether partial aggregation may leave far fewer records than input rows
    record Hash(int sectionCount, int maxPartitionCount, boolean isReducing) implements Distribution {}

    /// The partitioning of a stored exchange, whose partitions are read together with these.
    record CoPartitioned(int storedId, HashPartitioning hashing) implements Distribution {}

    /// Each partition has one range of keys.
    ///
    /// @param sampling whether a sample of the input predicts the records
    /// @param keepsFirstKeyTogether whether records with the same first key, which is text, must reach one task
    record Range(Sampling sampling, boolean keepsFirstKeyTogether) implements Distribution {}

    enum Sampling {
        /// Every row becomes a record.
        KEYS_AND_SIZE,
        /// The keys are spread as in the sample, but an unknown share of the rows is dropped.
        KEYS,
        /// Only the top rows become records.
        NONE
    }
}
