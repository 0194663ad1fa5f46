/// The memory budget of a job, and the page store that spills to disk when the budget is exceeded.
@NullMarked
package dev.tally.memory;

import org.jspecify.annotations.NullMarked;
