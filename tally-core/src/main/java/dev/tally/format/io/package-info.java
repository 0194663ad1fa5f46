/// I/O that the formats share: file listing, decompression, transcoding to UTF-8, input chunks and the row writer
/// interface.
@NullMarked
package dev.tally.format.io;

import org.jspecify.annotations.NullMarked;
