/// Seeded data sets.
@NullMarked
package dev.tally.bench.data;

import org.jspecify.annotations.NullMarked;
