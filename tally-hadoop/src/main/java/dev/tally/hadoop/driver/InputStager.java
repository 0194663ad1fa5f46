package dev.tally.hadoop.driver;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.scan.InputDescriptor;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.SourceFile;
import dev.tally.filesystem.FileVersion;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.format.io.CompressionCodec;
import dev.tally.format.io.Encoding;
import dev.tally.hadoop.cluster.ClusterSession;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Makes every input file accessible to tasks, by copying those that are not to the cluster.
final class InputStager {
    private static final int BUFFER_BYTES = 256 << 10;

    private final InputResolver inputs;
    private final int tableId;
    private final StorageResolver storageResolver;
    private final ClusterSession session;

    InputStager(InputResolver inputs, int tableId, StorageResolver storageResolver, ClusterSession session) {
        this.tableId = tableId;
        this.inputs = inputs;
        this.storageResolver = storageResolver;
        this.session = session;
    }

    InputDescriptor stageInputs(ExecutionContext context) {
        InputDescriptor descriptor = inputs.getDescriptor();
        LongConsumer progress =
                context.createProgressReporter("staging", descriptor.getStoredBytes(descriptor.createSplits()));
        SourceFile[] sources = new SourceFile[descriptor.files().size()];
        WorkerGroup.forEach(context.budget().threads(), sources.length, () -> fileIndex -> {
            SourceFile source = descriptor.files().get(fileIndex);
            try {
                sources[fileIndex] = stageFile(source, fileIndex, progress);
            } catch (IOException e) {
                throw IoErrors.createReadError(source.name(), e);
            }
        });
        return new InputDescriptor(
                List.of(sources),
                descriptor.schema(),
                descriptor.nullMarkers(),
                descriptor.skipBadRows(),
                descriptor.positionBytes());
    }

    private SourceFile stageFile(SourceFile source, int fileIndex, LongConsumer progress) throws IOException {
        StoragePath stagedPath = session.getStagingPath("input-" + tableId).resolve(Integer.toString(fileIndex));
        if (source.path() == null) {
            // A pipe is already positioned at its first row, and its stream is decompressed.
            long size = copyStream(inputs.openStream(fileIndex, _ -> {}), stagedPath, progress);
            Encoding encoding = source.encoding().isSplittable() ? source.encoding() : Encoding.UTF8;
            return relocateSource(source, stagedPath, size, CompressionCodec.NONE, encoding, 0, null);
        }
        StoragePath original = storageResolver.resolve(source.path());
        StoragePath path = original.toCanonicalPath();
        FileVersion version = source.version();
        // A version can be verified only through the storage that listed the file.
        if (!session.isAccessibleToTasks(path) || path.isLocal() != original.isLocal()) {
            var _ = copyStream(source.openStream(original), stagedPath, progress);
            path = stagedPath;
            version = null;
        }
        return relocateSource(
                source, path, source.size(), source.codec(), source.encoding(), source.dataOffset(), version);
    }

    private static SourceFile relocateSource(
            SourceFile source,
            StoragePath path,
            long size,
            CompressionCodec codec,
            Encoding encoding,
            long start,
            @Nullable FileVersion version) {
        return new SourceFile(
                source.name(),
                path.path(),
                size,
                codec,
                encoding,
                start,
                source.firstLine(),
                source.format(),
                source.mapping(),
                source.basePosition(),
                version);
    }

    private static long copyStream(InputStream in, StoragePath target, LongConsumer progress) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long size = 0;
        try (in;
                OutputStream out = createFile(target)) {
            for (int bytesRead; (bytesRead = in.read(buffer)) >= 0; size += bytesRead) {
                WorkerGroup.checkCancelled();
                try {
                    out.write(buffer, 0, bytesRead);
                } catch (IOException e) {
                    throw IoErrors.createWriteError(target.path(), e);
                }
                progress.accept(bytesRead);
            }
        }
        return size;
    }

    private static OutputStream createFile(StoragePath file) {
        try {
            return file.createOutputStream();
        } catch (IOException e) {
            throw IoErrors.createWriteError(file.path(), e);
        }
    }
}
