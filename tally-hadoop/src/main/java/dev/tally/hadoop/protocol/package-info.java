/// The job specifications, task results and files that the driver and the tasks exchange.
@NullMarked
package dev.tally.hadoop.protocol;

import org.jspecify.annotations.NullMarked;
