/// The interfaces between operators (source, consumer and sink), and the execution context that they share.
@NullMarked
package dev.tally.exec;

import org.jspecify.annotations.NullMarked;
