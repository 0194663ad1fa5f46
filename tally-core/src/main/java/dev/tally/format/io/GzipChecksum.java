package dev.tally.format.io;

import java.io.IOException;
import java.util.zip.CRC32;

/// The CRC-32 and size of a gzip member's output so far.
final class GzipChecksum {
    private final CRC32 crc = new CRC32();
    private long size;

    void update(byte[] bytes, int start, int length) {
        crc.update(bytes, start, length);
        size += length;
    }

    /// Compares with a member's `trailer`, as a little-endian word, and resets for the next member.
    void verify(long trailer) throws IOException {
        if (trailer != (size << 32 | crc.getValue())) {
            throw new IOException("it is corrupt: a gzip member does not match its CRC-32 and size");
        }
        crc.reset();
        size = 0;
    }
}
