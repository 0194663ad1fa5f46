/// The engine that runs jobs on Hadoop MapReduce. [dev.tally.hadoop.HadoopEngine] is its only public API.
@NullMarked
package dev.tally.hadoop;

import org.jspecify.annotations.NullMarked;
