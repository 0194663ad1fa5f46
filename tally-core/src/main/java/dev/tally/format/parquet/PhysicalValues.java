package dev.tally.format.parquet;

import dev.hardwood.Validity;
import dev.hardwood.internal.encoding.ByteStreamSplitDecoder;
import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.encoding.PlainBooleanDecoder;
import dev.hardwood.internal.encoding.PlainDecoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridDecoder;
import dev.hardwood.internal.encoding.ValueDecoder;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.BinaryValues;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// A batch of non-null values of one leaf column, as they are stored. Only the arrays of its physical type are used.
final class PhysicalValues {
    private static final int INT96_BYTES = 12;

    /// The length of each of these arrays is the batch's value count.
    int[] ints = {};

    long[] longs = {};
    float[] floats = {};
    double[] doubles = {};
    boolean[] booleans = {};

    /// Binary values are slices of this padded array.
    byte[] bytes = {};

    int[] starts = {};
    int[] lengths = {};

    /// Whether the slices are in a page, with only their length prefixes between them.
    boolean isLengthPrefixed;

    private final ColumnSchema column;
    private final PaddedByteBuffer copiedBytes = new PaddedByteBuffer();
    private PaddedByteBuffer page = copiedBytes;
    private int pageOffset;

    /// At most one decoder is set. Without any, the values are slices of `page`.
    private @Nullable ValueDecoder decoder;

    private @Nullable RleBitPackingHybridDecoder booleanDecoder;
    private @Nullable DeltaBinaryDecoder binaryDecoder;

    PhysicalValues(ColumnSchema column) {
        this.column = column;
    }

    /// Starts at the values of a page.
    ///
    /// @param start their offset in `newPage`
    /// @param valueCount counts them, if the encoding requires it
    void openPage(Encoding encoding, PaddedByteBuffer newPage, int start, IntSupplier valueCount) {
        page = newPage;
        pageOffset = start;
        decoder = null;
        booleanDecoder = null;
        binaryDecoder = null;
        switch (encoding) {
            case PLAIN -> decoder = isBinary() ? null : createPlainDecoder();
            case RLE -> {
                int runsStart = start + Integer.BYTES;
                booleanDecoder = new RleBitPackingHybridDecoder(page.bytes, runsStart, page.size - runsStart, 1);
            }
            case DELTA_BINARY_PACKED -> decoder = new DeltaBinaryPackedDecoder(page.bytes, start, page.size);
            case DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY ->
                binaryDecoder = new DeltaBinaryDecoder(
                        page, start, valueCount.getAsInt(), encoding == Encoding.DELTA_BYTE_ARRAY);
            case BYTE_STREAM_SPLIT -> openByteStreams(valueCount.getAsInt());
            default ->
                throw new UnsupportedOperationException("column " + column.name() + " has the encoding " + encoding);
        }
    }

    /// Hardwood rejects bytes after the last value, which some writers add, so it is given as many values as fit.
    private ValueDecoder createPlainDecoder() {
        int length = page.size - pageOffset;
        if (column.type() == PhysicalType.BOOLEAN) {
            return PlainBooleanDecoder.of(
                    Math.multiplyExact(length, Byte.SIZE), ByteBuffer.wrap(page.bytes, pageOffset, length));
        }
        int width = getNumberWidth();
        return PlainDecoder.of(
                column.type(), length / width, ByteBuffer.wrap(page.bytes, pageOffset, length / width * width));
    }

    private int getNumberWidth() {
        return column.type() == PhysicalType.INT32 || column.type() == PhysicalType.FLOAT ? Integer.BYTES : Long.BYTES;
    }

    /// Returns the bytes of each of the `count` values of a plain page, which have all been read.
    BytesVector sliceStoredValues(int count) {
        BytesVector slices = new BytesVector(count);
        slices.bytes = page.bytes;
        slices.size = page.size;
        if (isBinary()) {
            System.arraycopy(starts, 0, slices.offsets, 0, count);
            System.arraycopy(lengths, 0, slices.lengths, 0, count);
        } else if (column.type() == PhysicalType.BOOLEAN) {
            slices.bytes = SwarBytes.toPaddedArray("01");
            for (int index = 0; index < count; index++) {
                slices.setSlice(index, booleans[index] ? 1 : 0, 1);
            }
        } else {
            int width = getNumberWidth();
            for (int index = 0; index < count; index++) {
                slices.setSlice(index, pageOffset + index * width, width);
            }
        }
        return slices;
    }

    private void openByteStreams(int valueCount) {
        if (column.type() != PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            decoder = ByteStreamSplitDecoder.of(column.type(), valueCount, page.bytes, pageOffset, page.size);
            return;
        }
        int length = Math.multiplyExact(valueCount, column.typeLength());
        Objects.checkFromIndexSize(pageOffset, length, page.size);
        PaddedByteBuffer plain = new PaddedByteBuffer();
        ByteStreamSplitDecoder.decodeFixed(
                page.bytes, pageOffset, valueCount, column.typeLength(), valueCount, plain.ensureCapacity(length), 0);
        plain.size = length;
        page = plain;
        pageOffset = 0;
    }

    private boolean isBinary() {
        PhysicalType type = column.type();
        return type == PhysicalType.BYTE_ARRAY
                || type == PhysicalType.FIXED_LEN_BYTE_ARRAY
                || type == PhysicalType.INT96;
    }

    /// Reads the next `count` values of the page.
    void read(int count) throws IOException {
        resize(count);
        if (decoder != null && !isBinary()) {
            readDecoded(decoder, count);
        } else if (booleanDecoder != null && column.type() == PhysicalType.BOOLEAN) {
            readBooleanRuns(booleanDecoder, count);
        } else if (binaryDecoder != null && isBinary()) {
            copiedBytes.size = 0;
            for (int index = 0; index < count; index++) {
                PaddedByteBuffer value = binaryDecoder.readValue();
                copyBinary(index, value.bytes, 0, value.size);
            }
        } else if (decoder == null && booleanDecoder == null && binaryDecoder == null) {
            slicePage(count);
        } else {
            throw new IOException("column " + column.name() + " has an encoding that its type cannot have");
        }
    }

    private void readBooleanRuns(RleBitPackingHybridDecoder runs, int count) {
        ints = ints.length == count ? ints : new int[count];
        runs.readInts(ints, 0, count);
        for (int index = 0; index < count; index++) {
            booleans[index] = ints[index] != 0;
        }
    }

    private void resize(int count) {
        switch (column.type()) {
            case BOOLEAN -> booleans = booleans.length == count ? booleans : new boolean[count];
            case INT32 -> ints = ints.length == count ? ints : new int[count];
            case INT64 -> longs = longs.length == count ? longs : new long[count];
            case FLOAT -> floats = floats.length == count ? floats : new float[count];
            case DOUBLE -> doubles = doubles.length == count ? doubles : new double[count];
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
                starts = starts.length >= count ? starts : new int[count];
                lengths = lengths.length >= count ? lengths : new int[count];
            }
        }
    }

    private void readDecoded(ValueDecoder source, int count) {
        switch (column.type()) {
            case BOOLEAN -> source.readBooleans(booleans, 0, count);
            case INT32 -> source.readInts(ints, 0, count);
            case INT64 -> source.readLongs(longs, 0, count);
            case FLOAT -> source.readFloats(floats, 0, count);
            default -> source.readDoubles(doubles, 0, count);
        }
    }

    private void copyBinary(int index, byte[] source, int start, int length) {
        starts[index] = copiedBytes.size;
        lengths[index] = length;
        copiedBytes.add(source, start, length);
        bytes = copiedBytes.bytes;
        isLengthPrefixed = false;
    }

    private void slicePage(int count) throws IOException {
        bytes = page.bytes;
        isLengthPrefixed = column.type() == PhysicalType.BYTE_ARRAY;
        int fixedLength =
                isLengthPrefixed ? 0 : column.type() == PhysicalType.INT96 ? INT96_BYTES : column.typeLength();
        int prefixBytes = isLengthPrefixed ? Integer.BYTES : 0;
        int offset = pageOffset;
        for (int index = 0; index < count; index++) {
            int length = isLengthPrefixed ? SwarBytes.getInt(bytes, offset) : fixedLength;
            offset += prefixBytes;
            if (length < 0 || length > page.size - offset) {
                throw new IOException("a value of column " + column.name() + " extends past the end of its page");
            }
            starts[index] = offset;
            lengths[index] = length;
            offset += length;
        }
        pageOffset = offset;
    }

    /// Loads the value at `index` of the current batch of `reader` as the only one, or returns false if it is null.
    boolean loadValue(ColumnReader reader, int index) {
        Validity validity = reader.getLeafValidity();
        if (validity.isNull(index)) {
            return false;
        }
        resize(1);
        switch (column.type()) {
            case BOOLEAN -> booleans[0] = reader.getBooleans()[index];
            case INT32 -> ints[0] = reader.getInts()[index];
            case INT64 -> longs[0] = reader.getLongs()[index];
            case FLOAT -> floats[0] = reader.getFloats()[index];
            case DOUBLE -> doubles[0] = reader.getDoubles()[index];
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
                BinaryValues values = reader.getBinaryValues();
                copiedBytes.size = 0;
                copyBinary(0, values.buffer(index), values.start(index), values.length(index));
            }
        }
        return true;
    }
}
