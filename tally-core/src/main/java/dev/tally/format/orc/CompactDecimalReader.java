package dev.tally.format.orc;

import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import java.io.IOException;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.SerializationUtils;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.io.filter.FilterContext;

/// Reads a decimal column of at most 18 digits. It decodes each varint as one word, where ORC's reader makes a call
/// for each byte.
final class CompactDecimalReader extends TreeReaderFactory.TreeReader {
    private final StripeStream values;
    private final IntegerReader scales;

    CompactDecimalReader(int columnId, StripeStreams streams, TreeReaderFactory.Context context) throws IOException {
        super(columnId, streams.getStream(new StreamName(columnId, OrcProto.Stream.Kind.PRESENT)), context);
        values = streams.getStreamOrEmpty(new StreamName(columnId, OrcProto.Stream.Kind.DATA));
        scales = createIntegerReader(
                streams.getEncoding(columnId).getKind(),
                streams.getStreamOrEmpty(new StreamName(columnId, OrcProto.Stream.Kind.SECONDARY)),
                true,
                context);
    }

    @Override
    public void startStripe(StripePlanner planner, ReadPhase phase) {}

    @Override
    public void nextVector(
            ColumnVector vector, boolean[] isParentNull, int rowCount, FilterContext filter, ReadPhase phase)
            throws IOException {
        super.nextVector(vector, isParentNull, rowCount, filter, phase);
        readValues((Decimal64ColumnVector) vector, rowCount);
    }

    @DontInline
    private void readValues(Decimal64ColumnVector out, int rowCount) throws IOException {
        long[] unscaledValues = out.vector;
        boolean[] isNull = out.isNull;
        int cursor = values.cursor;
        for (int row = 0; row < rowCount; row++) {
            if (isNull[row]) {
                continue;
            }
            long word = SwarBytes.getLong(values.chunk.bytes, cursor);
            long lastByteBits = ~word & SwarBytes.HIGH_BITS;
            long value;
            if (lastByteBits == 0 || cursor > values.chunk.size - Long.BYTES) {
                values.cursor = cursor;
                value = SerializationUtils.readVslong(values);
                cursor = values.cursor;
            } else {
                cursor += (Long.numberOfTrailingZeros(lastByteBits) + 1) >>> 3;
                value = decodeVarint(word & (lastByteBits ^ (lastByteBits - 1)));
            }
            // The Java writer strips trailing zeros.
            long missingDigitCount = out.scale - scales.next();
            if (missingDigitCount < 0 || missingDigitCount > TypeDescription.MAX_DECIMAL64_PRECISION) {
                throw new IOException("a value of column " + columnId + " does not fit its scale of " + out.scale);
            }
            unscaledValues[row] = value * Decimals.powerOfTen((int) missingDigitCount);
        }
        values.cursor = cursor;
    }

    /// Decodes the zigzag varint that is the only content of `word`.
    private static long decodeVarint(long word) {
        long bits = word;
        bits = (bits & 0x007F_007F_007F_007FL) | (bits & 0x7F00_7F00_7F00_7F00L) >>> 1;
        bits = (bits & 0x0000_3FFF_0000_3FFFL) | (bits & 0x3FFF_0000_3FFF_0000L) >>> 2;
        bits = (bits & 0x0FFF_FFFFL) | bits >>> 32 << 28;
        return bits >>> 1 ^ -(bits & 1);
    }

    @Override
    public void skipRows(long rowCount, ReadPhase phase) {
        throw new UnsupportedOperationException("a stripe is read from its start");
    }
}
