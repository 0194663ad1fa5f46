package dev.tally.format.parquet;

import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.tally.util.PaddedByteBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Decodes a page of `DELTA_LENGTH_BYTE_ARRAY` or `DELTA_BYTE_ARRAY` values. The first has all lengths and then all
/// bytes. The second precedes them with the length of the prefix that each value shares with the one before it.
final class DeltaBinaryDecoder {
    private final PaddedByteBuffer page;
    private final @Nullable DeltaBinaryPackedDecoder prefixLengths;
    private final DeltaBinaryPackedDecoder suffixLengths;
    private final PaddedByteBuffer value = new PaddedByteBuffer();
    private int suffixOffset;

    DeltaBinaryDecoder(PaddedByteBuffer page, int start, int valueCount, boolean hasPrefixes) {
        this.page = page;
        prefixLengths = hasPrefixes ? new DeltaBinaryPackedDecoder(page.bytes, start, page.size) : null;
        suffixLengths = new DeltaBinaryPackedDecoder(
                page.bytes, prefixLengths == null ? start : findEnd(prefixLengths, valueCount), page.size);
        suffixOffset = findEnd(suffixLengths, valueCount);
    }

    private static int findEnd(DeltaBinaryPackedDecoder integers, int count) {
        DeltaBinaryPackedDecoder copy = integers.copy();
        copy.skip(count);
        return copy.getPos();
    }

    /// Returns the next value, in a buffer that the next call reuses.
    PaddedByteBuffer readValue() throws IOException {
        int prefixLength = prefixLengths == null ? 0 : (int) prefixLengths.readLong();
        int suffixLength = (int) suffixLengths.readLong();
        if ((prefixLength | suffixLength) < 0 || prefixLength > value.size || suffixLength > page.size - suffixOffset) {
            throw new IOException("a delta-encoded value has an invalid length");
        }
        value.size = prefixLength;
        value.add(page.bytes, suffixOffset, suffixLength);
        suffixOffset += suffixLength;
        return value;
    }
}
