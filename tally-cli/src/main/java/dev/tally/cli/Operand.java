package dev.tally.cli;

import org.jspecify.annotations.Nullable;

/// An input on the command line.
///
/// @param nestedJob the arguments between its brackets, or null if it is a path
record Operand(String path, @Nullable CommandLine nestedJob) {}
