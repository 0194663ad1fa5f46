/// The runners of the engines that the benchmark times.
@NullMarked
package dev.tally.bench.runner;

import org.jspecify.annotations.NullMarked;
