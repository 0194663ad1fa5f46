package dev.tally.codegen;

import dev.tally.expression.IntegerSet;
import dev.tally.hash.KeyHasher;
import dev.tally.util.DontInline;

/// The superclass of generated loops. [#scan] parses and filters a block of records into fixed-width rows, and a
/// subclass's methods consume those rows.
///
/// The methods are separate and contain no calls, so that each one's variables fit in registers.
abstract class FusedLoop {

    /// The element of [#deferrals] for a record outside the normal case.
    static final int ABNORMAL = -1;

    /// For each record of the block: 0, [#ABNORMAL], or one plus the index of the cache that lacks its value.
    final int[] deferrals = new int[RowBlock.CAPACITY];

    boolean hasDeferrals;

    /// Has a bit for each of [LoopPlan#nullableColumns] in which a missing number does not defer its record.
    long nullableColumnMask;

    LookupCache[] caches = {};
    IntegerSet[] sets = {};

    /// The [SemiJoinProbe#results] of each join.
    int[][] joinResults = {};
    final long[] scratch = new long[1];

    /// By field, the last value of [Node.ExtraScale].
    long[] extraScales = {};

    /// The input position of the chunk's first byte.
    long chunkPosition;

    /// Not static, because the JIT would rematerialize the seeds for each row.
    final KeyHasher hasher = WordHashTable.HASHER;

    /// Stores the rows of `count` regular records in `rows`, and returns their word count. A deferred record has no
    /// effect other than on [#deferrals].
    @DontInline
    abstract int scan(
            byte[] bytes, int[] fieldEnds, int[] recordStarts, int firstField, int firstRecord, int count, long[] rows);
}
