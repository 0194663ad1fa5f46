/// Scanners that parse chunks of text into batches: their base classes, and the delimited, regex and word formats.
@NullMarked
package dev.tally.format.text;

import org.jspecify.annotations.NullMarked;
