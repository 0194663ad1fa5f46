/// Selects the scanner, or the columnar reader or writer, for a file format.
@NullMarked
package dev.tally.format;

import org.jspecify.annotations.NullMarked;
