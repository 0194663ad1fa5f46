package dev.tally.format.columnar;

import dev.tally.type.ColumnType;

/// A named column of a columnar file.
public record Field(String name, ColumnType type) {}
