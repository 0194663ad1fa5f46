package dev.tally.planner.tree;

import dev.tally.sql.Expr;

/// A column, and the expression that defines it.
public record Assignment(Expr.ColumnReference column, Expr value) {}
