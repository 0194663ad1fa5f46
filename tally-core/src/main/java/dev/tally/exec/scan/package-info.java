/// Parallel table scan: resolves the input files, divides them into splits and chunks, and parses the chunks into
/// batches.
@NullMarked
package dev.tally.exec.scan;

import org.jspecify.annotations.NullMarked;
