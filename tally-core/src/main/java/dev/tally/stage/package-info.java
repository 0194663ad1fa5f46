/// The physical plan, and its execution within one process.
///
/// A [dev.tally.stage.Stage] is a pipeline of operators between two exchanges. A [dev.tally.stage.StageRunner] runs
/// stages on threads, and both engines schedule it. All of the plan is serializable, so tasks run what the client
/// planned.
@NullMarked
package dev.tally.stage;

import org.jspecify.annotations.NullMarked;
