/// The jobs, each declared once for tally and once for each peer.
@NullMarked
package dev.tally.bench.jobs;

import org.jspecify.annotations.NullMarked;
