package dev.tally.bench.jobs;

import java.util.Set;

/// One peer's implementation of a job.
///
/// @param code computes the rows from the table `data`: SQL, a Polars expression, or a shell command that reads
/// `$INPUT`
/// @param countersQuery computes one row with a column for each of the job's counters; empty if it has none
/// @param floatColumns the 0-based indexes of the result columns that this peer computes in floating point
public record PeerQuery(String code, String countersQuery, Set<Integer> floatColumns) {}
