/// Logical types, and the parsing, formatting and sort-key encoding of decimals and dates.
@NullMarked
package dev.tally.type;

import org.jspecify.annotations.NullMarked;
