/// Runs a job. [dev.tally.runtime.JobExecution] is what both engines do; the local engine schedules its stages on
/// threads.
@NullMarked
package dev.tally.runtime;

import org.jspecify.annotations.NullMarked;
