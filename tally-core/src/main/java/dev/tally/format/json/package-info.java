/// The JSON Lines scanner, and the discovery of field paths in a sample.
@NullMarked
package dev.tally.format.json;

import org.jspecify.annotations.NullMarked;
