package dev.tally.format.parquet;

import dev.hardwood.HardwoodContext;
import dev.hardwood.internal.DecodeBuffers;
import dev.hardwood.internal.HardwoodContextImpl;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.compression.lz4.Lz4RawDecompressor;
import dev.hardwood.metadata.CompressionCodec;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;

/// Decompresses pages of the deprecated codec `LZ4`. Hardwood's decompressor rejects a Hadoop frame with several
/// blocks, and returns a block unchanged if it happens to be as long as its content.
final class LegacyLz4Decompressor implements Decompressor {
    /// Makes `context` use this class. Hardwood has no API for that.
    static void installIn(HardwoodContext context) throws ReflectiveOperationException {
        DecompressorFactory original = HardwoodContextImpl.of(context).decompressorFactory();
        Field field = HardwoodContextImpl.class.getDeclaredField("decompressorFactory");
        field.setAccessible(true);
        field.set(context, new DecompressorFactory(null) {
            @Override
            public Decompressor getDecompressor(CompressionCodec codec) {
                return codec == CompressionCodec.LZ4 ? new LegacyLz4Decompressor() : original.getDecompressor(codec);
            }
        });
    }

    /// Hadoop's framing starts with a big-endian length. Other writers store one raw block under this codec, whose
    /// first byte has a nonzero count of literals in its high four bits.
    @Override
    public byte[] decompress(ByteBuffer compressed, int length, byte[] target, DecodeBuffers buffers) {
        if ((compressed.get(compressed.position()) & 0xF0) != 0) {
            return new Lz4RawDecompressor().decompress(compressed, length, target, buffers);
        }
        byte[] source = new byte[compressed.remaining()];
        compressed.get(compressed.position(), source);
        try (InputStream frames = new Lz4HadoopStreams().createInputStream(new ByteArrayInputStream(source))) {
            if (frames.readNBytes(target, 0, length) < length) {
                throw new IOException("an LZ4 page has fewer than its declared " + length + " bytes");
            }
            return target;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String getName() {
        return "LZ4";
    }
}
