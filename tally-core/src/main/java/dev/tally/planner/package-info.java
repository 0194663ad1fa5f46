/// Resolves a job's names and turns its steps into a plan tree. Start at [dev.tally.planner.Planner].
@NullMarked
package dev.tally.planner;

import org.jspecify.annotations.NullMarked;
