package dev.tally;

import java.util.List;
import java.util.Map;

/// The statistics of a completed job.
///
/// @param columns the output column names
/// @param rowsRead the number of input rows, including skipped rows
/// @param rowsSkipped the number of bad rows that were skipped
/// @param counters for each counter group, the row count of each value, sorted by value
/// @param notices one-line warnings about detected formats, skipped rows and missing values
public record Result(
        List<String> columns,
        long rowsRead,
        long rowsSkipped,
        long rowsWritten,
        Map<String, Map<String, Long>> counters,
        List<String> notices) {}
