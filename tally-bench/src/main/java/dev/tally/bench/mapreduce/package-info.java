/// Hand-written MapReduce implementations of the reference jobs, as a baseline.
@NullMarked
package dev.tally.bench.mapreduce;

import org.jspecify.annotations.NullMarked;
