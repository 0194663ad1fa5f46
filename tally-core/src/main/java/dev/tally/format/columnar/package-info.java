/// The interfaces that a columnar format implements to be read or written, and the conversion of stored values to
/// vectors.
@NullMarked
package dev.tally.format.columnar;

import org.jspecify.annotations.NullMarked;
