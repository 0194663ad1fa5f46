package dev.tally.util;

import java.io.IOException;
import java.io.InputStream;

/// An input stream that implements only the array form of `read`.
public abstract class BulkInputStream extends InputStream {
    @Override
    public final int read() throws IOException {
        byte[] singleByte = new byte[1];
        return readNBytes(singleByte, 0, 1) == 0 ? -1 : singleByte[0] & 0xFF;
    }

    @Override
    public abstract int read(byte[] target, int start, int length) throws IOException;
}
