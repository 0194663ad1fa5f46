/// Columnar batches: about a thousand rows, stored as one vector per column and a selection vector.
@NullMarked
package dev.tally.vector;

import org.jspecify.annotations.NullMarked;
