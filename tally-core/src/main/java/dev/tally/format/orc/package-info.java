/// Reads ORC files with Apache ORC, which is an optional dependency.
@NullMarked
package dev.tally.format.orc;

import org.jspecify.annotations.NullMarked;
