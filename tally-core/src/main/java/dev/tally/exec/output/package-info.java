/// Formats result rows and writes them to files. Rows are formatted in parallel before they are sorted, so the
/// sequential phase only copies bytes.
@NullMarked
package dev.tally.exec.output;

import org.jspecify.annotations.NullMarked;
