/// Times tally and its peers on the same jobs, checks that their outputs match, and reports the speedups.
@NullMarked
package dev.tally.bench;

import org.jspecify.annotations.NullMarked;
