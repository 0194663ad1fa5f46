package dev.tally.exec.scan;

import static java.util.Objects.requireNonNull;

import dev.tally.ReadOptions;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.format.io.CompressionCodec;
import dev.tally.format.io.Encoding;
import dev.tally.format.io.InputFile;
import dev.tally.format.sniff.MultiFileSniffer;
import dev.tally.format.sniff.ReaderOptions;
import dev.tally.format.sniff.RequiredColumns;
import dev.tally.format.sniff.SchemaMerger;
import dev.tally.format.sniff.SniffResult;
import dev.tally.format.text.ColumnMapping;
import dev.tally.format.text.FileFormat;
import dev.tally.memory.MemoryBudget;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/// Builds an [InputDescriptor] and opens its files. Inputs that can be read only once stay open after sniffing.
public final class InputResolver implements AutoCloseable {
    /// The range of positions reserved for a stream of unknown length.
    private static final long MAX_STREAM_BYTES = 1L << 48;

    private final StorageResolver storageResolver;
    private final Map<Integer, InputStream> openStreams = new ConcurrentHashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final InputDescriptor descriptor;
    private boolean isSampling;

    /// For a task, whose job has already sniffed the input.
    public InputResolver(InputDescriptor descriptor, StorageResolver storageResolver) {
        this.descriptor = descriptor;
        this.storageResolver = storageResolver;
    }

    /// Sniffs `files` and builds the descriptor.
    public InputResolver(
            List<InputFile> files,
            ReadOptions readOptions,
            RequiredColumns requiredColumns,
            StorageResolver storageResolver,
            MemoryBudget budget) {
        this.storageResolver = storageResolver;
        ReaderOptions options = ReaderOptions.of(readOptions);
        try (MultiFileSniffer sniffer = new MultiFileSniffer(files, options, requiredColumns, budget)) {
            List<SniffResult> allResults = sniffer.sniffAll();
            List<SniffResult> sniffResults = new ArrayList<>();
            for (int fileIndex = 0; fileIndex < allResults.size(); fileIndex++) {
                if (!allResults.get(fileIndex).isEmpty()) {
                    InputStream stream = sniffer.detachStream(fileIndex);
                    if (stream != null) {
                        openStreams.put(sniffResults.size(), stream);
                    }
                    sniffResults.add(allResults.get(fileIndex));
                }
            }
            SchemaMerger schemaMerger = new SchemaMerger(sniffResults, requiredColumns, options);
            warnings.addAll(sniffer.getWarnings());
            warnings.addAll(schemaMerger.getWarnings());
            descriptor = createDescriptor(sniffResults, schemaMerger, readOptions);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static InputDescriptor createDescriptor(
            List<SniffResult> sniffResults, SchemaMerger schemaMerger, ReadOptions readOptions) {
        List<SourceFile> sourceFiles = new ArrayList<>();
        // Equal formats are interned, so that a descriptor of thousands of files stays small when serialized.
        Map<FileFormat, FileFormat> internedFormats = new HashMap<>();
        long basePosition = 0;
        for (SniffResult sniffResult : sniffResults) {
            InputFile file = sniffResult.file();
            String path =
                    file.path() == null || file.size() < 0 ? null : file.path().path();
            FileFormat format = sniffResult.schema().format();
            // The first `hashCode` call on a record is slow, and most files share the first file's format already.
            if (format != sniffResults.getFirst().schema().format()) {
                format = Objects.requireNonNullElse(internedFormats.putIfAbsent(format, format), format);
            }
            ColumnMapping mapping = schemaMerger.createMapping(sourceFiles.size());
            long firstLine =
                    1L + readOptions.layout().skipLines() + sniffResult.schema().leadingLineCount();
            SourceFile sourceFile = new SourceFile(
                    file.name(),
                    path,
                    file.size(),
                    sniffResult.codec(),
                    sniffResult.encoding(),
                    sniffResult.dataOffset(),
                    firstLine,
                    format,
                    mapping,
                    basePosition,
                    file.version());
            sourceFiles.add(sourceFile);
            basePosition += format instanceof FileFormat.Columnar columnar
                    ? columnar.rowCount()
                    : sourceFile.isSplittable()
                            ? (file.size() + 2) * (sourceFile.encoding().isUtf8() ? 1 : Encoding.MAX_EXPANSION)
                            : Math.min(MAX_STREAM_BYTES, (1L << 61) / sniffResults.size());
        }
        return new InputDescriptor(
                sourceFiles,
                schemaMerger.buildSchema(),
                readOptions.values().nulls(),
                readOptions.policies().skipBadRows(),
                Math.max(1, Math.ceilDiv(64 - Long.numberOfLeadingZeros(basePosition), 8)));
    }

    public InputDescriptor getDescriptor() {
        return descriptor;
    }

    public static List<InputDescriptor> listDescriptors(List<InputResolver> tables) {
        List<InputDescriptor> descriptors = new ArrayList<>();
        for (InputResolver table : tables) {
            descriptors.add(table.descriptor);
        }
        return descriptors;
    }

    /// Returns a resolver for the same input that skips bad rows, for sampling.
    public InputResolver withSkipBadRows() {
        InputResolver sampler = new InputResolver(
                new InputDescriptor(
                        descriptor.files(),
                        descriptor.schema(),
                        descriptor.nullMarkers(),
                        true,
                        descriptor.positionBytes()),
                storageResolver);
        sampler.isSampling = true;
        return sampler;
    }

    boolean isSampling() {
        return isSampling;
    }

    /// Returns the warnings about inferred settings.
    public List<String> getWarnings() {
        return warnings;
    }

    StoragePath resolvePath(SourceFile sourceFile) {
        return storageResolver.resolve(requireNonNull(sourceFile.path()));
    }

    /// Opens the file at `fileIndex`, positioned at its first row.
    ///
    /// @param progress receives the number of stored bytes read
    public InputStream openStream(int fileIndex, LongConsumer progress) throws IOException {
        SourceFile sourceFile = descriptor.files().get(fileIndex);
        if (sourceFile.path() == null) {
            return requireNonNull(openStreams.remove(fileIndex), "a stream is read once");
        }
        InputStream rawStream = new FilterInputStream(sourceFile.openStream(resolvePath(sourceFile))) {
            @Override
            public int read(byte[] target, int start, int length) throws IOException {
                int bytesRead = in.read(target, start, length);
                progress.accept(Math.max(0, bytesRead));
                return bytesRead;
            }
        };
        try {
            InputStream stream = sourceFile
                    .encoding()
                    .wrapStream(
                            sourceFile.codec().decompressWithReadAhead(rawStream),
                            sourceFile.codec() == CompressionCodec.NONE
                                    ? resolvePath(sourceFile).findLocalFile()
                                    : null);
            stream.skipNBytes(sourceFile.dataOffset());
            return stream;
        } catch (IOException e) {
            IoErrors.closeQuietly(rawStream);
            throw e;
        }
    }

    @Override
    public void close() {
        openStreams.values().forEach(IoErrors::closeQuietly);
    }
}
