/// The hash function and the open-addressing hash table for binary keys.
@NullMarked
package dev.tally.hash;

import org.jspecify.annotations.NullMarked;
