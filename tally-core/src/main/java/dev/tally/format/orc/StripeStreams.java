package dev.tally.format.orc;

import dev.tally.format.columnar.ColumnarInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.orc.CompressionCodec;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.reader.ReaderEncryption;
import org.apache.orc.impl.reader.StripePlanner;
import org.jspecify.annotations.Nullable;

/// Gives ORC's column readers the encodings and the [StripeStream]s of one stripe.
final class StripeStreams extends StripePlanner {
    private record Range(long offset, long length) {}

    private final ColumnarInput input;
    private final @Nullable CompressionCodec codec;
    private final int maxChunkBytes;
    private final OrcProto.StripeFooter footer;
    private final Map<StreamName, Range> ranges = new HashMap<>();

    /// @param codec null if the file is not compressed
    StripeStreams(ColumnarInput input, Reader reader, StripeInformation stripe, @Nullable CompressionCodec codec)
            throws IOException {
        super(reader.getSchema(), new ReaderEncryption(), null, reader.getWriterVersion(), false, 0);
        this.input = input;
        this.codec = codec;
        maxChunkBytes = reader.getCompressionSize();
        long footerOffset = stripe.getOffset() + stripe.getIndexLength() + stripe.getDataLength();
        footer = OrcProto.StripeFooter.parseFrom(openStream(new Range(footerOffset, stripe.getFooterLength())));
        long offset = stripe.getOffset();
        for (OrcProto.Stream stream : footer.getStreamsList()) {
            if (stream.getLength() < 0 || stream.getLength() > footerOffset - offset) {
                throw new IOException("the stream at offset " + offset + " exceeds its stripe");
            }
            // A stream of an unknown kind would otherwise have the default one.
            if (stream.hasKind()) {
                ranges.put(new StreamName(stream.getColumn(), stream.getKind()), new Range(offset, stream.getLength()));
            }
            offset += stream.getLength();
        }
    }

    private StripeStream openStream(Range range) {
        return new StripeStream(input, range.offset(), range.length(), codec, maxChunkBytes);
    }

    @Override
    public @Nullable StripeStream getStream(StreamName name) {
        Range range = ranges.get(name);
        return range == null ? null : openStream(range);
    }

    /// A writer may omit an empty stream.
    StripeStream getStreamOrEmpty(StreamName name) {
        return openStream(ranges.getOrDefault(name, new Range(0, 0)));
    }

    @Override
    public OrcProto.ColumnEncoding getEncoding(int column) {
        return footer.getColumns(column);
    }

    @Override
    public String getWriterTimezone() {
        return footer.getWriterTimezone();
    }
}
