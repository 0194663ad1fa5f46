package dev.tally.bench.runner;

import java.util.OptionalLong;

/// The resource limits of a run.
///
/// @param memory in bytes; if empty, each engine uses its default
public record ResourceLimits(int threads, OptionalLong memory) {}
