/// CSV dialects, and the tokenizers that locate and unquote the fields of a chunk.
@NullMarked
package dev.tally.format.csv;

import org.jspecify.annotations.NullMarked;
