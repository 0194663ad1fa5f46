/// The client-side coordinator: computes splits, chooses the partitioning, runs each MapReduce job and merges the
/// outputs.
@NullMarked
package dev.tally.hadoop.driver;

import org.jspecify.annotations.NullMarked;
