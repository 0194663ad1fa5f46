/// Worker threads that exist for one phase of a job, and the sequencing of their output.
@NullMarked
package dev.tally.concurrent;

import org.jspecify.annotations.NullMarked;
