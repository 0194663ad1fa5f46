/// Aggregation. Every aggregate is an expression over a few kinds of accumulator, and an accumulator merges states by
/// applying itself again: a sum of sums, a minimum of minimums. Rows and partial states therefore have the same form,
/// and one hash table handles both.
@NullMarked
package dev.tally.exec.aggregate;

import org.jspecify.annotations.NullMarked;
