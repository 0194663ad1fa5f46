package dev.tally.planner;

import dev.tally.Input;
import dev.tally.ReadOptions;
import dev.tally.format.sniff.RequiredColumns;
import java.util.List;

/// A table that a job reads, and what the job needs to find in its files.
public record TableRequest(List<Input> inputs, ReadOptions options, RequiredColumns columns) {}
