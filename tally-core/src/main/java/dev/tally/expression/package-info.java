/// Expression evaluation: each thread compiles expressions to evaluators that loop over the vectors of a batch.
///
/// A function is one entry in the `FUNCTIONS` list of the class for its category.
@NullMarked
package dev.tally.expression;

import org.jspecify.annotations.NullMarked;
