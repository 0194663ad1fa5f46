package dev.tally.exec.output;

import dev.tally.Format;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.filesystem.AtomicOutput;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Writes part files in Hadoop's layout, in Hive-style partition directories if there are any. Rows arrive sorted by
/// partition path, so only one file is open at a time.
public final class PartitionedOutputWriter implements OutputWriter {
    private final String displayName;
    private final OutputSchema schema;
    private final StoragePath directory;
    private final int defaultPartNumber;
    private @Nullable StreamOutputWriter currentWriter;
    private String currentPartitionPath = "";

    /// @param defaultPartNumber the part number for rows whose partition path has none
    public PartitionedOutputWriter(
            String displayName, OutputSchema schema, StoragePath directory, int defaultPartNumber) {
        this.displayName = displayName;
        this.schema = schema;
        this.directory = directory;
        this.defaultPartNumber = defaultPartNumber;
    }

    @Override
    public void write(String partitionPath, byte[] bytes, int start, int end) {
        if (currentWriter == null || !partitionPath.equals(currentPartitionPath)) {
            finish();
            currentPartitionPath = partitionPath;
            int partNumberStart = currentPartitionPath.lastIndexOf('/') + 1;
            currentWriter = openPartFile(
                    directory.resolve(currentPartitionPath.substring(0, partNumberStart)),
                    partNumberStart == currentPartitionPath.length()
                            ? defaultPartNumber
                            : Integer.parseInt(currentPartitionPath.substring(partNumberStart)));
        }
        currentWriter.write("", bytes, start, end);
    }

    public static String getPartFileName(int partNumber, OutputOptions options) {
        return "part-r-" + Integer.toString(100_000 + partNumber).substring(partNumber < 100_000 ? 1 : 0)
                + (options.format() == Format.XLSX ? ".xlsx" : "")
                + (options.isColumnar() ? ".parquet" : options.codec().getExtension());
    }

    private StreamOutputWriter openPartFile(StoragePath partDirectory, int partNumber) {
        try {
            return new StreamOutputWriter(
                    displayName,
                    schema,
                    partDirectory
                            .resolve(getPartFileName(partNumber, schema.options()))
                            .createOutputStream(),
                    null);
        } catch (IOException e) {
            throw IoErrors.createWriteError(
                    displayName + (displayName.endsWith("/") ? "" : "/") + currentPartitionPath, e);
        }
    }

    @Override
    public void finish() {
        if (currentWriter != null) {
            currentWriter.finish();
            currentWriter = null;
        }
    }

    /// Adds the empty part files that precede each directory's last one, and `_SUCCESS`. All tasks must have finished.
    ///
    /// @param hasSubdirectories whether the parts are in directories of their own
    /// @param rowCount the number of rows that were written
    public void completeDirectory(boolean hasSubdirectories, boolean fillGaps, long rowCount) {
        try {
            if (rowCount > 0 && directory.getStatus() == null) {
                throw new IOException("the part files of " + rowCount + " written rows are missing");
            }
            directory.storage().createDirectories(directory.path());
            if (fillGaps || !hasSubdirectories) {
                createMissingParts(directory, !hasSubdirectories);
            }
            directory.resolve(AtomicOutput.SUCCESS_MARKER).createOutputStream().close();
        } catch (IOException e) {
            throw IoErrors.createWriteError(displayName, e);
        }
    }

    private void createMissingParts(StoragePath partDirectory, boolean requireFirstPart) throws IOException {
        WorkerGroup.checkCancelled();
        Set<String> existingNames = new HashSet<>();
        for (Storage.FileStatus status : partDirectory.list()) {
            if (status.isDirectory()) {
                createMissingParts(partDirectory.resolve(status.name()), false);
            } else if (status.name().startsWith("part-r-")) {
                existingNames.add(status.name());
            }
        }
        for (int partNumber = 0; !existingNames.isEmpty() || (partNumber == 0 && requireFirstPart); partNumber++) {
            if (!existingNames.remove(getPartFileName(partNumber, schema.options()))) {
                try (StreamOutputWriter emptyWriter = openPartFile(partDirectory, partNumber)) {
                    emptyWriter.finish();
                }
            }
        }
    }

    @Override
    public void close() {
        if (currentWriter != null) {
            currentWriter.close();
        }
    }
}
