package dev.tally.runtime;

import static java.util.Objects.requireNonNull;

import dev.tally.DataException;
import dev.tally.InvalidJobException;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Row;
import dev.tally.WriteOptions;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.output.ColumnarOutputWriter;
import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.output.PartitionedOutputWriter;
import dev.tally.exec.output.StreamOutputWriter;
import dev.tally.filesystem.AtomicOutput;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.format.io.FormattedValue;
import dev.tally.format.io.InputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Manages a job's output files: the result, the rejected rows and the report. All are validated before the job runs
/// and written to temporary paths, and none is committed until all are complete.
public final class OutputCommitter implements AutoCloseable {
    private final Job job;
    private final Output output;
    private final StorageResolver storageResolver;
    private final Map<String, AtomicOutput> pendingOutputs = new LinkedHashMap<>();
    private final Map<String, OutputStream> specialFileStreams = new HashMap<>();
    private final List<AutoCloseable> closeables = new ArrayList<>();
    private final ExecutionContext resources;
    private @Nullable ColumnarOutputWriter columnarWriter;

    /// Also restores the backup directory of a killed run, so it must be called before the input is listed.
    ///
    /// @param resources provides the page store and the threads that a columnar result needs
    public OutputCommitter(Job job, Output output, StorageResolver storageResolver, ExecutionContext resources) {
        this.resources = resources;
        this.job = job;
        this.output = output;
        this.storageResolver = storageResolver;
        try {
            registerOutput(job.writing().rejects(), false, job.writing().overwrite());
            registerOutput(job.writing().report(), false, job.writing().overwrite());
            if (output instanceof Output.PathOutput(String path)) {
                registerOutput(
                        path,
                        OutputOptions.of(job.writing(), output, List.of()).isDirectory(),
                        job.writing().overwrite());
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void registerOutput(@Nullable String path, boolean isDirectory, boolean overwrite) {
        if (path == null) {
            return;
        }
        try {
            StoragePath storagePath = storageResolver.resolve(path);
            OutputStream specialFile =
                    isDirectory ? null : storagePath.storage().openDevice(storagePath.path());
            if (specialFile != null) {
                closeables.add(specialFile);
                specialFileStreams.putIfAbsent(path, StreamOutputWriter.shieldFromClose(specialFile));
                return;
            }
            StoragePath target = storagePath.toCanonicalPath();
            for (Map.Entry<String, AtomicOutput> other : pendingOutputs.entrySet()) {
                if (other.getValue().overlaps(target)) {
                    throw new InvalidJobException(
                            other.getKey() + " and " + path + " would be written over each other",
                            "Give the output, the rejects and the report separate paths.");
                }
            }
            pendingOutputs.put(
                    path,
                    new AtomicOutput(
                            storagePath,
                            isDirectory,
                            overwrite,
                            isDirectory && job.writing().overwritePartitions()));
        } catch (IOException e) {
            throw IoErrors.createWriteError(path, e);
        }
    }

    /// Rejects an output that would overwrite one of `inputs`. Only the result may replace an explicitly named
    /// input file, as an in-place edit.
    public void checkNoInputOverwritten(List<InputFile> inputs) {
        pendingOutputs.forEach((path, pendingOutput) -> {
            try {
                Storage.FileStatus existing = pendingOutput.getTarget().getStatus();
                if (existing == null) {
                    return;
                }
                for (InputFile input : inputs) {
                    boolean inPlace = input.isExplicit()
                            && !existing.isDirectory()
                            && output instanceof Output.PathOutput(String result)
                            && result.equals(path);
                    if (input.path() != null
                            && input.size() >= 0
                            && !inPlace
                            && pendingOutput.contains(input.path().toCanonicalPath())) {
                        throw new InvalidJobException(
                                path + " will not be replaced, because the job reads " + input.name(),
                                "Write somewhere outside the input.");
                    }
                }
            } catch (IOException e) {
                throw IoErrors.createWriteError(path, e);
            }
        });
    }

    OutputStream openStream(String path) {
        try {
            OutputStream stream = specialFileStreams.containsKey(path)
                    ? specialFileStreams.get(path)
                    : requireNonNull(pendingOutputs.get(path))
                            .getTemporaryPath()
                            .createOutputStream();
            closeables.add(stream);
            return stream;
        } catch (IOException e) {
            throw IoErrors.createWriteError(path, e);
        }
    }

    /// Returns the temporary path of the result's file or directory, or null if the result goes to a stream.
    public @Nullable StoragePath getTemporaryPath() {
        AtomicOutput pendingOutput = output instanceof Output.PathOutput(String path) ? pendingOutputs.get(path) : null;
        return pendingOutput == null ? null : pendingOutput.getTemporaryPath();
    }

    /// The private directory of each output file or directory, which is deleted on [#close].
    public List<StoragePath> getTemporaryDirectories() {
        return pendingOutputs.values().stream()
                .map(pendingOutput -> pendingOutput.getTemporaryPath().getParent())
                .toList();
    }

    /// Opens the result.
    public OutputWriter openResultWriter(OutputSchema schema) {
        if (!schema.options().isColumnar()) {
            return openDestination(schema);
        }
        columnarWriter = new ColumnarOutputWriter(schema, resources, this::openDestination);
        closeables.add(columnarWriter);
        return columnarWriter;
    }

    private OutputWriter openDestination(OutputSchema schema) {
        OutputWriter writer = switch (output) {
            case Output.PathOutput(String path) ->
                schema.options().isDirectory()
                        ? new PartitionedOutputWriter(path, schema, requireNonNull(getTemporaryPath()), 0)
                        : new StreamOutputWriter(path, schema, openStream(path), null);
            case Output.StreamOutput(OutputStream bytes) ->
                new StreamOutputWriter("the output", schema, StreamOutputWriter.shieldFromClose(bytes), null);
            case Output.TerminalOutput terminal ->
                new StreamOutputWriter(
                        "the output", schema, StreamOutputWriter.shieldFromClose(terminal.stream()), terminal);
            case Output.CallbackOutput(Consumer<Row> consumer) ->
                OutputWriter.of(schema, values -> {
                    List<String> texts = new ArrayList<>(values.size());
                    for (FormattedValue value : values) {
                        texts.add(value.text());
                    }
                    consumer.accept(new Row(schema.names(), Collections.unmodifiableList(texts)));
                });
        };
        closeables.add(writer);
        return writer;
    }

    /// Adds the empty part files and the success marker to a directory whose rows have all been written.
    void completeResult(OutputSchema schema, long rowCount) {
        WriteOptions writing = job.writing();
        if (writing.failIfEmpty() && rowCount == 0) {
            throw new DataException("the result has no rows, and --fail-if-empty is set", "");
        }
        if (schema.options().isDirectory() && output instanceof Output.PathOutput(String path)) {
            OutputSchema resolvedSchema = columnarWriter == null ? schema : columnarWriter.getSchema();
            new PartitionedOutputWriter(path, resolvedSchema, requireNonNull(getTemporaryPath()), 0)
                    .completeDirectory(!writing.partitionBy().isEmpty(), writing.part() != null, rowCount);
        }
    }

    /// Syncs all outputs, and then renames them to their paths.
    void commit() {
        forEachPendingOutput(AtomicOutput::prepare);
        WorkerGroup.checkCancelled();
        // Cancellation is ignored from here on, so that it cannot leave a mix of old and new files.
        WorkerGroup.runUninterruptibly(() -> forEachPendingOutput(AtomicOutput::commit));
    }

    private interface OutputOperation {
        void run(AtomicOutput pendingOutput) throws IOException;
    }

    private void forEachPendingOutput(OutputOperation operation) {
        pendingOutputs.forEach((path, pendingOutput) -> {
            try {
                operation.run(pendingOutput);
            } catch (IOException e) {
                throw IoErrors.createWriteError(path, e);
            }
        });
    }

    /// Temporary files that cannot be deleted now are cleaned up by a later run.
    @Override
    public void close() {
        closeables.addAll(pendingOutputs.values());
        closeables.forEach(IoErrors::closeQuietly);
    }
}
