/// Operators over sorted partitions: top-N selection, ranking, window functions and pivots.
@NullMarked
package dev.tally.exec.window;

import org.jspecify.annotations.NullMarked;
