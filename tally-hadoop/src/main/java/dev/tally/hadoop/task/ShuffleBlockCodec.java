package dev.tally.hadoop.task;

import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import org.jspecify.annotations.Nullable;

/// Encodes a block for the shuffle: its length, then its bytes, compressed if that makes them shorter. Not thread-safe.
final class ShuffleBlockCodec {
    private static final int HEADER_BYTES = Integer.BYTES;

    /// The fastest level with entropy coding. Records have few repeated strings, so LZ4 saves almost nothing.
    private static final int ZSTD_LEVEL = 1;

    /// A smaller block gains too little, so a small job does not load the compressor.
    private static final int MIN_COMPRESSED_BYTES = 2 << 10;

    /// After a block that shrinks by less than one part in this many, `BACKOFF_BLOCKS` are left uncompressed.
    private static final int MIN_SAVING_DIVISOR = 5;

    private static final int BACKOFF_BLOCKS = 32;

    private final PaddedByteBuffer result = new PaddedByteBuffer();
    private @Nullable Compressor compressor;
    private @Nullable Decompressor decompressor;
    private int remainingBackoffBlocks;

    /// Returns the encoded block, which is valid until the next call.
    PaddedByteBuffer encode(byte[] block, int length, boolean allowsCompression) {
        result.size = 0;
        SwarBytes.putInt(result.ensureCapacity(HEADER_BYTES), 0, length);
        result.size = HEADER_BYTES;
        if (allowsCompression && length >= MIN_COMPRESSED_BYTES && --remainingBackoffBlocks < 0) {
            compressor = compressor == null ? createCompressor() : compressor;
            int maxLength = compressor.maxCompressedLength(length);
            int compressedLength =
                    compressor.compress(block, 0, length, result.ensureCapacity(maxLength), HEADER_BYTES, maxLength);
            remainingBackoffBlocks = length - compressedLength < length / MIN_SAVING_DIVISOR ? BACKOFF_BLOCKS : 0;
            if (compressedLength < length) {
                result.size += compressedLength;
                return result;
            }
        }
        result.add(block, 0, length);
        return result;
    }

    private static Compressor createCompressor() {
        return ZstdNativeCompressor.isEnabled() ? new ZstdNativeCompressor(ZSTD_LEVEL) : new ZstdJavaCompressor();
    }

    /// Returns the original block, which is valid until the next call.
    PaddedByteBuffer decode(byte[] encoded, int encodedLength) {
        int length = SwarBytes.getInt(encoded, 0);
        result.size = 0;
        if (encodedLength == HEADER_BYTES + length) {
            result.add(encoded, HEADER_BYTES, length);
        } else {
            decompressor = decompressor == null ? ZstdDecompressor.create() : decompressor;
            result.size = decompressor.decompress(
                    encoded, HEADER_BYTES, encodedLength - HEADER_BYTES, result.ensureCapacity(length), 0, length);
        }
        return result;
    }
}
