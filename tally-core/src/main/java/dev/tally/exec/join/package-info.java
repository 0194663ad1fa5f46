/// Hash joins. The right input is always stored first. If it fits in memory, the left input probes it as it streams;
/// otherwise both are hash-partitioned and joined one partition at a time.
@NullMarked
package dev.tally.exec.join;

import org.jspecify.annotations.NullMarked;
