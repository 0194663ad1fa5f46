package dev.tally.exec.output;

import dev.tally.format.io.OptionalLibrary;
import io.airlift.compress.v3.zstd.ZstdOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/// The compression codec of an output, selected by its file extension.
public enum OutputCodec {
    NONE,
    GZIP,
    ZSTD;

    /// A compressor's output may depend on the sizes of its writes, so it always receives blocks of this size.
    private static final int BLOCK_SIZE = 256 << 10;

    static String normalizePath(String path) {
        return (path.endsWith("/") ? path.substring(0, path.length() - 1) : path).toLowerCase(Locale.ROOT);
    }

    static OutputCodec fromPath(String path) {
        return normalizePath(path).endsWith(".gz") ? GZIP : normalizePath(path).endsWith(".zst") ? ZSTD : NONE;
    }

    public String getExtension() {
        return this == GZIP ? ".gz" : this == ZSTD ? ".zst" : "";
    }

    OutputStream wrap(OutputStream out) throws IOException {
        return this == NONE
                ? out
                : new FixedBlockOutputStream(this == GZIP ? new GZIPOutputStream(out, BLOCK_SIZE) : Zstd.wrap(out));
    }

    /// A separate class, so that only jobs with zstd output load the library.
    private static final class Zstd {
        static OutputStream wrap(OutputStream out) throws IOException {
            OptionalLibrary.AIRCOMPRESSOR.require("writing zstd");
            return new ZstdOutputStream(out);
        }
    }

    private static final class FixedBlockOutputStream extends BufferedOutputStream {
        FixedBlockOutputStream(OutputStream out) {
            super(out, BLOCK_SIZE);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) throws IOException {
            for (int offset = 0, chunkLength; offset < length; offset += chunkLength) {
                chunkLength = Math.min(
                        length - offset, count == BLOCK_SIZE ? 1 : Math.min(BLOCK_SIZE - 1, BLOCK_SIZE - count));
                super.write(bytes, start + offset, chunkLength);
            }
        }
    }
}
