/// Loads Hadoop's configuration, and adapts its file systems to the core's storage interface.
@NullMarked
package dev.tally.hadoop.filesystem;

import org.jspecify.annotations.NullMarked;
