/// Code that runs in containers: thin adapters that supply input to the core's stages and transfer their blocks.
@NullMarked
package dev.tally.hadoop.task;

import org.jspecify.annotations.NullMarked;
