/// External sample sort: records are partitioned by key range, and each range is sorted in memory and emitted in order.
@NullMarked
package dev.tally.exec.sort;

import org.jspecify.annotations.NullMarked;
