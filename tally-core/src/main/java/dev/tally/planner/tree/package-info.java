/// The logical plan: a tree of nodes whose expressions refer to columns by ids that are unique in the plan.
///
/// A node lists only the columns that it defines. The [dev.tally.planner.tree.Fragmenter] works out which other columns
/// must pass through it, binds ids to batch channels, and cuts the tree into stages at exchanges.
@NullMarked
package dev.tally.planner.tree;

import org.jspecify.annotations.NullMarked;
