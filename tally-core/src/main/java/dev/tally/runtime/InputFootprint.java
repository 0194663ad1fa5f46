package dev.tally.runtime;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.SourceFile;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.format.io.CompressionCodec;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.FileFormat;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.Limits;
import java.io.IOException;
import java.util.List;

/// The properties of a job's input that determine the size of the buffers that cannot spill.
///
/// @param maxRowBytes the length of the longest line that was found, or 0 if none can limit the thread count
/// @param decoderBytes the memory of the largest decompressor
public record InputFootprint(
        int fileCount, int columnCount, long maxRowBytes, int compressedFileCount, long decoderBytes) {
    /// The retained size of a file's listing, sniffing result, descriptor and scan statistics.
    static final long BYTES_PER_FILE = 700;
    /// Lines shorter than this fit the buffers that every thread has.
    private static final int MIN_PROBE_SPACING = 128 << 10;

    private static final int PROBE_BYTES = 4 << 10;
    /// Returns the footprint that is known without reading from the files.
    public static InputFootprint estimate(List<InputResolver> tables) {
        int fileCount = 0;
        int columnCount = 0;
        for (InputResolver table : tables) {
            fileCount += table.getDescriptor().files().size();
            columnCount += table.getDescriptor().schema().names().size();
        }
        return new InputFootprint(fileCount, columnCount, 0, 0, 0);
    }

    /// Reads from the files only if `budget` is small enough for a long row or a zstd window to matter.
    static InputFootprint measure(List<InputResolver> tables, StorageResolver storages, ExecutionContext resources) {
        MemoryBudget budget = resources.budget();
        long bytesPerThread = budget.memory() / budget.threads();
        long probeSpacing = Math.max(MIN_PROBE_SPACING, bytesPerThread / 16);
        int compressedFileCount = 0;
        long maxRowBytes = 0;
        long decoderBytes = 0;
        for (InputResolver table : tables) {
            for (SourceFile file : table.getDescriptor().files()) {
                if (file.path() == null) {
                    continue;
                }
                StoragePath path = storages.resolve(file.path());
                try {
                    if (file.codec() != CompressionCodec.NONE
                            && bytesPerThread < 2L * CompressionCodec.MAX_DECODER_BYTES) {
                        compressedFileCount++;
                        decoderBytes = Math.max(decoderBytes, file.codec().getDecoderBytes(path));
                    }
                    if (probeSpacing < Limits.MAX_ROW_BYTES
                            && file.size() > probeSpacing
                            && hasLines(file)
                            && file.isSplittable()) {
                        long rowBytes = probeLongestLine(path, file.size(), probeSpacing);
                        maxRowBytes = Math.max(maxRowBytes, rowBytes);
                        if (rowBytes > budget.getShortRowBytes()) {
                            resources.pool().recordRow(rowBytes, file.name());
                        }
                    }
                } catch (IOException e) {
                    throw IoErrors.createReadError(file.name(), e);
                }
            }
        }
        InputFootprint known = estimate(tables);
        return new InputFootprint(known.fileCount, known.columnCount, maxRowBytes, compressedFileCount, decoderBytes);
    }

    private static boolean hasLines(SourceFile file) {
        return file.format() instanceof FileFormat.Delimited
                || file.format() instanceof FileFormat.JsonLines
                || file.format() instanceof FileFormat.Pattern;
    }

    /// Measures the line at every `spacing` bytes, which finds each longer line to within `spacing`. A line over the
    /// row size limit ends the probing, and is left for the scan to report.
    private static long probeLongestLine(StoragePath path, long size, long spacing) throws IOException {
        long maxLength = 0;
        byte[] buffer = new byte[PROBE_BYTES];
        try (Storage.RandomAccessInput input = path.storage().openRandomAccess(path.path(), 0)) {
            for (long start = 0, end; start < size; start = end + spacing) {
                WorkerGroup.checkCancelled();
                end = findTerminator(input, start, Math.min(size, start + Limits.MAX_ROW_BYTES + 1), buffer);
                if (end - start > Limits.MAX_ROW_BYTES) {
                    break;
                }
                // A long line that was entered in the middle may have started anywhere in the preceding gap.
                maxLength = Math.max(maxLength, end - start + (start > 0 && end - start > PROBE_BYTES ? spacing : 0));
            }
        }
        return Math.min(maxLength, Limits.MAX_ROW_BYTES);
    }

    /// Returns the offset of the first line terminator in `[from, to)`, or `to`.
    private static long findTerminator(Storage.RandomAccessInput input, long from, long to, byte[] buffer)
            throws IOException {
        for (long offset = from; offset < to; offset += buffer.length) {
            int length = (int) Math.min(buffer.length, to - offset);
            input.read(offset, buffer, 0, length);
            for (int index = 0; index < length; index++) {
                if (LineTerminators.isTerminator(buffer[index])) {
                    return offset + index;
                }
            }
        }
        return to;
    }
}
