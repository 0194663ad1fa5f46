package dev.tally.hadoop.cluster;

import dev.tally.RunException;

/// Why a MapReduce job did not succeed.
///
/// @param isRetryable whether its tasks might succeed in containers of their own
public record JobFailure(RunException error, boolean isRetryable) {}
