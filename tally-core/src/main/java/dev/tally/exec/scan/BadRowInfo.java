package dev.tally.exec.scan;

import dev.tally.vector.RowError;
import java.io.Serializable;

/// The location and error of an invalid row.
///
/// @param lineOffset the number of lines before the row in `split`
public record BadRowInfo(long position, FileSplit split, long lineOffset, RowError error) implements Serializable {}
