package dev.tally.bench.jobs;

import dev.tally.bench.data.DataSet;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;

/// The second table of a job, which the peers call `joined`.
///
/// @param rowCount gives its row count from that of the first table
/// @param path its file name until it is generated, and then its path
public record JoinedInput(DataSet data, LongUnaryOperator rowCount, Path path) {}
