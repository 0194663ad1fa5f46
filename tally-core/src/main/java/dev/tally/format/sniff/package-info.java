/// Infers each file's delimiter, header, and number and date formats from a sample.
@NullMarked
package dev.tally.format.sniff;

import org.jspecify.annotations.NullMarked;
