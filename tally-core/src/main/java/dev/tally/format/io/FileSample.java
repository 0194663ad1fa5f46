package dev.tally.format.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The first bytes of a file, after any skipped lines. All sniffing uses only this sample, and its size is fixed, so
/// the results do not depend on the engine or the chunk size.
public final class FileSample implements Closeable {
    private static final int DEFAULT_SAMPLE_BYTES = 128 << 10;

    /// With many files, smaller samples suffice, and avoid reading small files twice.
    private static final int SMALL_SAMPLE_BYTES = 16 << 10;

    private static final int SMALL_SAMPLE_FILE_COUNT = 1000;

    private static final byte[] BYTE_ORDER_MARK = SwarBytes.toPaddedArray("\uFEFF");

    private final InputFile file;
    private final CompressionCodec codec;
    private final Encoding encoding;
    private final InputStream stream;
    private final @Nullable ColumnarKind columnarKind;

    /// The bytes read from `stream` and not discarded, after one padding byte.
    private final PaddedByteBuffer rawBytes = new PaddedByteBuffer();

    private final int sampleSize;
    private long discardedBytes;
    private boolean endOfStream;

    private FileSample(InputFile file, InputStream compressed, Encoding requestedEncoding, int sampleSize)
            throws IOException {
        this.file = file;
        this.sampleSize = sampleSize;
        PushbackInputStream peekable = new PushbackInputStream(compressed, CompressionCodec.SIGNATURE_BYTES);
        codec = CompressionCodec.of(peekSignature(peekable), file.getBaseName());
        PushbackInputStream decompressed = new PushbackInputStream(
                file.path() == null ? codec.decompressWithReadAhead(peekable) : codec.decompress(peekable),
                CompressionCodec.SIGNATURE_BYTES);
        String signature = peekSignature(decompressed);
        boolean mayBeColumnar =
                codec == CompressionCodec.NONE && (signature.startsWith("PAR") || signature.startsWith("ORC"));
        columnarKind = mayBeColumnar ? ColumnarKind.detect(file, signature) : null;
        boolean isZip = signature.startsWith("PK\003\004");
        encoding = isZip ? Encoding.UTF8 : Encoding.detectByBom(signature, requestedEncoding);
        stream = encoding.wrapStream(decompressed, null);
        rawBytes.add('\n');
    }

    /// Creates the sample of the text that `converter` produces from `source`.
    private FileSample(FileSample source, TextConverter converter) throws IOException {
        file = source.file;
        sampleSize = source.sampleSize;
        codec = source.codec;
        columnarKind = null;
        encoding = new Encoding(source.encoding.charset(), converter);
        InputStream input = source.openStreamAt(0);
        stream = source.encoding.needsChunkTranscoding()
                ? converter.convert(new Transcoder(source.encoding).wrapStream(input), null)
                : converter.convert(
                        input,
                        file.path() == null || file.size() < 0 || codec != CompressionCodec.NONE
                                ? null
                                : file.path().findLocalFile());
        rawBytes.add('\n');
        fill(sampleSize);
    }

    /// Returns the converter's notices.
    public List<String> getNotices() {
        return stream instanceof ConvertedStream converted ? converted.getNotices() : List.of();
    }

    /// Opens `file` and reads its sample.
    ///
    /// @param delimiter the explicit delimiter, which may be a control character
    /// @param converterDetector receives the first bytes, one per character, and returns their converter or null
    public static FileSample read(
            InputFile file,
            int fileCount,
            Encoding requestedEncoding,
            int skipLines,
            @Nullable String delimiter,
            Function<String, @Nullable TextConverter> converterDetector)
            throws IOException {
        InputStream compressed = file.openStream();
        try {
            FileSample sample = new FileSample(
                    file,
                    compressed,
                    requestedEncoding,
                    fileCount < SMALL_SAMPLE_FILE_COUNT ? DEFAULT_SAMPLE_BYTES : SMALL_SAMPLE_BYTES);
            if (sample.columnarKind != null) {
                return sample;
            }
            sample.fill(sample.sampleSize);
            String prefix = new String(sample.rawBytes.bytes, 1, Math.min(sample.rawBytes.size - 1, 1024), ISO_8859_1);
            TextConverter converter = converterDetector.apply(prefix);
            if (converter == null) {
                BinaryFormatDetector.checkSignature(file, prefix);
            } else {
                sample = new FileSample(sample, converter);
            }
            BinaryFormatDetector.checkText(
                    file, sample.rawBytes.bytes, 1, sample.rawBytes.size, delimiter == null ? "" : delimiter);
            if (!sample.encoding.needsChunkTranscoding()
                    && sample.rawBytes.size > 3
                    && SwarBytes.rangeEquals(sample.rawBytes.bytes, 1, BYTE_ORDER_MARK, 0, 3)) {
                sample.discardUpTo(4);
            }
            sample.skipLines(skipLines);
            return sample;
        } catch (IOException | RuntimeException e) {
            compressed.close();
            throw e;
        }
    }

    private static String peekSignature(PushbackInputStream stream) throws IOException {
        byte[] signatureBytes = stream.readNBytes(CompressionCodec.SIGNATURE_BYTES);
        stream.unread(signatureBytes);
        return new String(signatureBytes, ISO_8859_1);
    }

    private void fill(int bytes) throws IOException {
        while (!endOfStream && rawBytes.size <= bytes) {
            int requestedBytes = bytes + 1 - rawBytes.size;
            int readLength = codec == CompressionCodec.NONE && file.size() >= 0
                    ? (int) Math.min(requestedBytes, file.size() + 1)
                    : requestedBytes;
            int bytesRead = stream.readNBytes(rawBytes.ensureCapacity(readLength), rawBytes.size, readLength);
            rawBytes.size += bytesRead;
            endOfStream = bytesRead < readLength;
        }
    }

    private void discardUpTo(int to) {
        System.arraycopy(rawBytes.bytes, to, rawBytes.bytes, 1, rawBytes.size - to);
        rawBytes.size -= to - 1;
        discardedBytes += to - 1;
    }

    private void skipLines(int count) throws IOException {
        for (int remainingLines = count; remainingLines > 0 && rawBytes.size > 1; fill(sampleSize)) {
            int bufferOffset = 1;
            for (int next;
                    remainingLines > 0
                            && (next = LineTerminators.findLineStart(rawBytes.bytes, bufferOffset + 1, rawBytes.size))
                                    < rawBytes.size;
                    remainingLines--) {
                bufferOffset = next;
            }
            // The last byte is retained, because a CR is a terminator only if no LF follows.
            discardUpTo(remainingLines == 0 ? bufferOffset : endOfStream ? rawBytes.size : rawBytes.size - 1);
            WorkerGroup.checkCancelled();
        }
    }

    /// Returns whether the sample lacks two complete lines, and is within the row size limit.
    public boolean needsExtension() {
        return columnarKind == null
                && !endOfStream
                && rawBytes.size <= Limits.MAX_ROW_BYTES
                && LineTerminators.skipLines(rawBytes.bytes, 1, rawBytes.size, 2) == rawBytes.size;
    }

    /// Doubles the sample.
    public void extend() throws IOException {
        fill(2 * getSize());
    }

    public int getSize() {
        return rawBytes.size - 1;
    }

    /// Returns the length of the longer of the first two lines, as far as they have been read.
    public int measureLongestLeadingLine() {
        int secondStart = LineTerminators.skipLines(rawBytes.bytes, 1, rawBytes.size, 1);
        return Math.max(
                secondStart - 1,
                LineTerminators.skipLines(rawBytes.bytes, secondStart, rawBytes.size, 1) - secondStart);
    }

    /// Returns the complete lines as UTF-8, after one padding byte.
    public PaddedByteBuffer readText() {
        int end = rawBytes.size;
        while (!endOfStream && end > 1 && !LineTerminators.isTerminator(rawBytes.bytes[end - 1])) {
            end--;
        }
        PaddedByteBuffer text = new PaddedByteBuffer();
        text.add('\n');
        if (encoding.needsChunkTranscoding()) {
            new Transcoder(encoding).transcodeLines(rawBytes.bytes, 1, end > 1 ? end : rawBytes.size, text);
        } else {
            text.add(rawBytes.bytes, 1, (end > 1 ? end : rawBytes.size) - 1);
        }
        return text;
    }

    /// Returns whether another encoding is used although the non-ASCII bytes are valid UTF-8, which is rarely a
    /// coincidence.
    public boolean looksLikeUtf8() {
        int end = rawBytes.size;
        while (!endOfStream && end > 1 && rawBytes.bytes[end - 1] < 0) {
            end--;
        }
        return encoding.needsChunkTranscoding()
                && !Utf8.isAscii(rawBytes.bytes, 1, end - 1)
                && Utf8.validate(rawBytes.bytes, 1, end) != Utf8.ValidationResult.MALFORMED;
    }

    /// Returns the format of a columnar file, whose sample is empty, or null for text.
    public @Nullable ColumnarKind getColumnarKind() {
        return columnarKind;
    }

    public boolean isEntireFile() {
        return endOfStream;
    }

    public CompressionCodec getCodec() {
        return codec;
    }

    public Encoding getEncoding() {
        return encoding;
    }

    /// Returns the stream offset after the first `lineCount` lines of the sample.
    public long getOffsetAfterLines(int lineCount) {
        return discardedBytes + LineTerminators.skipLines(rawBytes.bytes, 1, rawBytes.size, lineCount) - 1;
    }

    /// Returns the stream from `offset`, which is inside the sample, for an input that cannot be reopened.
    public InputStream openStreamAt(long offset) {
        int bufferOffset = (int) (offset - discardedBytes) + 1;
        InputStream buffered = new ByteArrayInputStream(rawBytes.bytes, bufferOffset, rawBytes.size - bufferOffset);
        return new SequenceInputStream(buffered, new FilterInputStream(stream) {
            @Override
            public int read(byte[] target, int start, int length) throws IOException {
                // Reading again would make a terminal wait for a second EOF.
                return endOfStream ? -1 : in.read(target, start, length);
            }
        });
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
