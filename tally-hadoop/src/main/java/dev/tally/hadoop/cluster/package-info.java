/// Cluster access: uploads dependencies, and submits, monitors and kills MapReduce jobs.
@NullMarked
package dev.tally.hadoop.cluster;

import org.jspecify.annotations.NullMarked;
