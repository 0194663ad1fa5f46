package dev.tally.format.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.Encoding;
import dev.tally.util.PaddedByteBuffer;
import java.util.zip.CRC32;

/// Compresses pages, and writes each with its header and checksum. The columns of one thread share it.
final class PageWriter implements AutoCloseable {
    /// On encoded pages, the default level takes half as long again and saves almost nothing.
    private static final int COMPRESSION_LEVEL = 1;

    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(COMPRESSION_LEVEL);
    private final PaddedByteBuffer body = new PaddedByteBuffer();
    private final PaddedByteBuffer compressed = new PaddedByteBuffer();

    /// Returns the empty buffer for the next page's body.
    PaddedByteBuffer beginPage() {
        body.size = 0;
        return body;
    }

    /// Appends the page to `out`, and returns its uncompressed size with the header.
    int writeDataPage(int rowCount, Encoding encoding, PaddedByteBuffer out) {
        int checksum = compressBody();
        var header = new ThriftCompactWriter();
        PageHeaderWriter.writeDataPageV1(header, rowCount, body.size, compressed.size, checksum, encoding);
        return appendPage(header, out);
    }

    /// Like [#writeDataPage].
    int writeDictionaryPage(int entryCount, PaddedByteBuffer out) {
        int checksum = compressBody();
        var header = new ThriftCompactWriter();
        PageHeaderWriter.writeDictionaryPageV1(
                header, entryCount, body.size, compressed.size, checksum, Encoding.PLAIN);
        return appendPage(header, out);
    }

    /// Returns the checksum of the compressed body.
    private int compressBody() {
        int maxLength = Math.toIntExact(Zstd.compressBound(body.size));
        compressed.size = 0;
        compressed.size = compressor.compressByteArray(
                compressed.ensureCapacity(maxLength), 0, maxLength, body.bytes, 0, body.size);
        CRC32 checksum = new CRC32();
        checksum.update(compressed.bytes, 0, compressed.size);
        return (int) checksum.getValue();
    }

    private int appendPage(ThriftCompactWriter header, PaddedByteBuffer out) {
        byte[] headerBytes = header.toByteArray();
        out.add(headerBytes);
        out.add(compressed.bytes, 0, compressed.size);
        return headerBytes.length + body.size;
    }

    @Override
    public void close() {
        compressor.close();
    }
}
