package dev.tally.format.parquet;

import com.github.luben.zstd.Zstd;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.metadata.ColumnChunks;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/// Reads, verifies and decompresses the pages of one column chunk, one at a time, into reused buffers.
final class PageReader {
    /// Small pages are read together, because each read of a remote file is a request.
    static final int READ_AHEAD_BYTES = 256 << 10;

    private static final int MIN_HEADER_WINDOW_BYTES = 64;

    /// Some writers understate a chunk's size, so a page up to this size is not checked against it.
    private static final int UNCHECKED_PAGE_BYTES = 4 << 20;

    /// A page whose body has not necessarily been read.
    record Page(PageHeader header, long bodyOffset) {}

    private final ColumnarInput input;
    private final ColumnMetaData chunk;
    private final long chunkEnd;

    /// The bytes of the file from `windowOffset`.
    private final PaddedByteBuffer window;

    private long windowOffset;

    /// The file offset of the next header.
    private long position;

    PageReader(ColumnarInput input, ColumnChunk chunk, PaddedByteBuffer window) {
        ColumnChunks.requireSameFile(chunk);
        this.input = input;
        this.chunk = chunk.metaData();
        this.window = window;
        position = chunk.chunkStartOffset();
        chunkEnd = Math.min(input.size(), position + this.chunk.totalCompressedSize());
    }

    /// Reads the next header, and moves past its body.
    Page nextPage() throws IOException {
        if (position >= chunkEnd) {
            throw new IOException("column " + chunk.pathInSchema() + " has fewer values than its row group has rows");
        }
        for (long length = MIN_HEADER_WINDOW_BYTES; ; length *= 4) {
            int start = load(position, (int) Math.min(length, chunkEnd - position));
            var reader = new ThriftCompactReader(ByteBuffer.wrap(window.bytes).slice(start, window.size - start));
            try {
                PageHeader header = PageHeaderReader.read(reader);
                Page page = new Page(header, position + reader.getBytesRead());
                input.checkRange(page.bodyOffset(), header.compressedPageSize());
                position = page.bodyOffset() + header.compressedPageSize();
                return page;
            } catch (ThriftTruncatedException e) {
                if (length >= chunkEnd - position || length > Limits.MAX_ROW_BYTES) {
                    throw e;
                }
            }
        }
    }

    /// Replaces the contents of `out` with the uncompressed body of the page.
    void readBody(Page page, PaddedByteBuffer out) throws IOException {
        PageHeader header = page.header();
        int storedLength = header.compressedPageSize();
        int length = header.uncompressedPageSize();
        var version2 = header.dataPageHeaderV2();
        int levelBytes =
                version2 == null ? 0 : version2.repetitionLevelsByteLength() + version2.definitionLevelsByteLength();
        if (levelBytes < 0
                || levelBytes > Math.min(storedLength, length)
                || length > Math.max(UNCHECKED_PAGE_BYTES, chunk.totalUncompressedSize())) {
            throw new IOException("a page of column " + chunk.pathInSchema() + " has an invalid size");
        }
        int start = load(page.bodyOffset(), storedLength);
        verifyChecksum(header, start);
        boolean isStored = chunk.codec() == CompressionCodec.UNCOMPRESSED
                || storedLength == levelBytes
                || (version2 != null && !version2.isCompressed());
        out.size = 0;
        out.ensureCapacity(length);
        out.add(window.bytes, start, isStored ? storedLength : levelBytes);
        if (!isStored) {
            out.size += decompress(start + levelBytes, storedLength - levelBytes, length - levelBytes, out);
        }
        if (out.size != length) {
            throw new IOException("a page of column " + chunk.pathInSchema() + " does not have its declared size");
        }
    }

    private void verifyChecksum(PageHeader header, int start) throws IOException {
        if (header.crc() != null) {
            CRC32 checksum = new CRC32();
            checksum.update(window.bytes, start, header.compressedPageSize());
            if ((int) checksum.getValue() != header.crc()) {
                throw new IOException("a page of column " + chunk.pathInSchema() + " fails its checksum");
            }
        }
    }

    /// Writes at most `length` bytes after the end of `out`, and returns their count, or a negative number. Hardwood's
    /// decompressors cannot write at an offset, so the two usual codecs are called directly.
    private int decompress(int start, int storedLength, int length, PaddedByteBuffer out) throws IOException {
        byte[] source = window.bytes;
        return switch (chunk.codec()) {
            case SNAPPY ->
                SnappyDecompressor.create().decompress(source, start, storedLength, out.bytes, out.size, length);
            case ZSTD -> (int) Zstd.decompressByteArray(out.bytes, out.size, length, source, start, storedLength);

            default -> decompressBlock(chunk.codec(), start, storedLength, length, out.bytes, out.size);
        };
    }

    private int decompressBlock(
            CompressionCodec codec, int start, int storedLength, int length, byte[] target, int offset) {
        // These codecs use no scratch buffers for input on the heap, and only Hardwood could create them.
        Decompressor decompressor = codec == CompressionCodec.LZ4
                ? new LegacyLz4Decompressor()
                : new DecompressorFactory(null).getDecompressor(codec);
        byte[] block = decompressor.decompress(
                ByteBuffer.wrap(window.bytes).slice(start, storedLength), length, new byte[length], null);
        System.arraycopy(block, 0, target, offset, length);
        return length;
    }

    /// Makes the window contain `length` bytes from `offset` of the file, and returns their offset in it.
    private int load(long offset, int length) throws IOException {
        long start = offset - windowOffset;
        if (start >= 0 && length <= window.size - start) {
            return (int) start;
        }
        int keptBytes = start < 0 ? 0 : (int) Math.max(0, window.size - start);
        System.arraycopy(window.bytes, window.size - keptBytes, window.bytes, 0, keptBytes);
        window.size = keptBytes;
        windowOffset = offset;
        int missingBytes = (int) Math.max(length, Math.min(READ_AHEAD_BYTES, chunkEnd - offset)) - keptBytes;
        input.read(offset + keptBytes, window.ensureCapacity(missingBytes), keptBytes, missingBytes);
        window.size += missingBytes;
        return 0;
    }
}
