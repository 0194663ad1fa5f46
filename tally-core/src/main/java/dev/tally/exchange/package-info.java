/// The shuffle between stages: key and payload records, packed in blocks, partitioned, and stored in memory, on disk or
/// in Hadoop's shuffle.
@NullMarked
package dev.tally.exchange;

import org.jspecify.annotations.NullMarked;
