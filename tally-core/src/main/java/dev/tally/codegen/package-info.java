/// Compiles a scan, its filters and a partial aggregation into one loop of bytecode, specialized for a sample of the
/// input. Start at [dev.tally.codegen.FusedPipeline].
@NullMarked
package dev.tally.codegen;

import org.jspecify.annotations.NullMarked;
