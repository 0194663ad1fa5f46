/// tally's Java API. Build a [dev.tally.Job], run it on an [dev.tally.Engine], and read the [dev.tally.Result].
///
/// The library never prints or exits, and a run leaves no threads behind.
@NullMarked
package dev.tally;

import org.jspecify.annotations.NullMarked;
