package dev.tally.codegen;

import dev.tally.exchange.RecordBlock;
import dev.tally.util.DontInline;

/// The superclass of generated loops that turn rows of vectors into sort records.
abstract class EncodingLoop {
    /// Writes a record for each of the first `count` of `rowIndexes`, except for those that it lists in
    /// `deferredRows`. Sets the record count and the maximum length of `out`.
    ///
    /// @param inputs the first argument of each [EncodingPlan.Step]
    @DontInline
    abstract void encodeRecords(Object[] inputs, int[] rowIndexes, int count, RecordBlock out, int[] deferredRows);
}
