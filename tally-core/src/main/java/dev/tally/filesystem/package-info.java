/// Local and Hadoop file systems, and atomic commit of output.
@NullMarked
package dev.tally.filesystem;

import org.jspecify.annotations.NullMarked;
