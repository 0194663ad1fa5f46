package dev.tally.hadoop.protocol;

import dev.tally.RunException;
import dev.tally.concurrent.LargeStack;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.scan.FileSplit;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/// The private directory through which the client and the tasks of a MapReduce job communicate.
///
/// Each task attempt writes its own files, and commits by renaming its result to the task's name. Attempts produce
/// equal results, so the last rename may win, and a retried or speculative attempt is never counted twice.
public final class JobControlDirectory {
    private static final String DIRECTORY_PROPERTY = "tally.control.directory";

    private final StoragePath directory;

    public JobControlDirectory(StoragePath directory) {
        this.directory = directory;
    }

    public static JobControlDirectory of(Configuration job, StorageResolver storageResolver) {
        return new JobControlDirectory(storageResolver.resolve(job.getRaw(DIRECTORY_PROPERTY)));
    }

    public static String getMapperName(int splitIndex) {
        return "m" + splitIndex;
    }

    public static String getReducerName(int reducerIndex) {
        return "r" + reducerIndex;
    }

    /// Writes `spec` and `splits` for the tasks, and sets this directory's path in `job`.
    public void writeJobSpec(MapReduceJobSpec spec, List<MapperSplit> splits, Configuration job) throws IOException {
        for (String child : List.of("results", "failures", "failed-splits", "aborted")) {
            directory.storage().createDirectories(directory.resolve(child).path());
        }
        writeObject(spec, directory.resolve("spec"));
        writeObject(splits.toArray(new MapperSplit[0]), directory.resolve("splits"));
        job.set(DIRECTORY_PROPERTY, directory.path());
    }

    /// Deserialization recurses over the plan's expressions.
    public MapReduceJobSpec readJobSpec() {
        StoragePath file = directory.resolve("spec");
        return LargeStack.call(() -> {
            try {
                return readObject(MapReduceJobSpec.class, file);
            } catch (IOException e) {
                throw IoErrors.createReadError(file.path(), e);
            }
        });
    }

    public List<MapperSplit> readSplits() throws IOException {
        return List.of(readObject(MapperSplit[].class, directory.resolve("splits")));
    }

    public StoragePath getAttemptFile(String attemptId, String name) {
        return directory.resolve("attempts").resolve(attemptId + "-" + name);
    }

    public void commitResult(String taskName, String attemptId, TaskResult result) throws IOException {
        writeObject(result, getAttemptFile(attemptId, "result"));
        getAttemptFile(attemptId, "result").moveTo(directory.resolve("results").resolve(taskName));
    }

    /// Returns the results of the mappers, then those of the reducers, each in task order.
    public List<TaskResult> readResults(int mapperCount, int reducerCount, int threadCount) {
        TaskResult[] results = new TaskResult[mapperCount + reducerCount];
        WorkerGroup.forEach(threadCount, results.length, () -> taskIndex -> {
            StoragePath file = directory
                    .resolve("results")
                    .resolve(
                            taskIndex < mapperCount
                                    ? getMapperName(taskIndex)
                                    : getReducerName(taskIndex - mapperCount));
            try {
                results[taskIndex] = readObject(TaskResult.class, file);
            } catch (IOException e) {
                throw IoErrors.createReadError(file.path(), e);
            }
        });
        return List.of(results);
    }

    /// Records why an attempt failed, because Hadoop reports only the failure itself to the client.
    public void recordFailure(String taskName, String attemptId, RunException reason) throws IOException {
        writeObject(reason, getAttemptFile(attemptId, "failure"));
        getAttemptFile(attemptId, "failure")
                .moveTo(directory.resolve("failures").resolve(taskName));
    }

    /// Returns the error of a task that has no successful attempt.
    public Optional<RunException> findFailure() throws IOException {
        for (Storage.FileStatus status : directory.resolve("failures").list()) {
            if (directory.resolve("results").resolve(status.name()).getStatus() == null) {
                return Optional.of(readObject(
                        RunException.class, directory.resolve("failures").resolve(status.name())));
            }
        }
        return Optional.empty();
    }

    /// Marks the job as failed or due for a retry, so that reducers can skip their work.
    ///
    /// @param failedSplit the split with a bad row if later splits can be skipped too; otherwise null
    public void markAborted(String attemptId, @Nullable FileSplit failedSplit) throws IOException {
        directory.resolve("aborted").resolve(attemptId).createOutputStream().close();
        if (failedSplit != null) {
            directory
                    .resolve("failed-splits")
                    .resolve(failedSplit.fileIndex() + "-" + failedSplit.from() + "-" + attemptId)
                    .createOutputStream()
                    .close();
        }
    }

    public boolean isAborted() throws IOException {
        return !directory.resolve("aborted").list().isEmpty();
    }

    /// Returns the first split that is known to contain a bad row.
    public Optional<FileSplit> findFirstFailedSplit() throws IOException {
        return directory.resolve("failed-splits").list().stream()
                .map(status -> status.name().split("-", -1))
                .map(fields -> new FileSplit(Integer.parseInt(fields[0]), Long.parseLong(fields[1]), Long.MAX_VALUE))
                .min(Comparator.naturalOrder());
    }

    private static void writeObject(Serializable value, StoragePath file) throws IOException {
        try (OutputStream out = file.createOutputStream()) {
            out.write(JavaSerialization.serialize(value));
        }
    }

    private static <T> T readObject(Class<T> type, StoragePath file) throws IOException {
        try (InputStream in = file.openInputStream()) {
            return JavaSerialization.deserialize(type, in.readAllBytes());
        }
    }
}
