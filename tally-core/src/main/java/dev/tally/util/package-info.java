/// Utilities for byte arrays, UTF-8 text and identifiers, and the size limits of the input.
@NullMarked
package dev.tally.util;

import org.jspecify.annotations.NullMarked;
