/// The `tally` command: parses the arguments into a job, runs it, and reports the result as messages and an exit
/// status.
@NullMarked
package dev.tally.cli;

import org.jspecify.annotations.NullMarked;
