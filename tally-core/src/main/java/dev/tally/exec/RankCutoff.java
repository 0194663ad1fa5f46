package dev.tally.exec;

import dev.tally.sql.Expr;
import java.util.function.DoublePredicate;

/// Describes to a source which rows a top-N no longer needs, by the values of its first sort key.
///
/// @param excludes whether enough earlier rows sort before a value, and so before every value that follows it
public record RankCutoff(Expr.ColumnReference column, boolean isDescending, DoublePredicate excludes) {}
