package dev.tally.format.sniff;

import dev.tally.sql.SourceSpan;
import java.util.Map;
import java.util.Set;

/// The columns that a job requires of its input.
///
/// @param names the column names as written, with their source spans
/// @param optionalNames names that refer to a column only if it exists
/// @param selectsAll whether every column is output
/// @param valueColumns the case-folded names of the columns that are read as numbers or dates
public record RequiredColumns(
        Map<String, SourceSpan> names, Set<String> optionalNames, boolean selectsAll, Set<String> valueColumns) {}
