package dev.tally.hadoop.cluster;

import dev.tally.CancelledException;
import dev.tally.Listener;
import dev.tally.RunException;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.hadoop.filesystem.HadoopUser;
import dev.tally.hadoop.filesystem.RootCauseMessage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;

/// Submits one MapReduce job and polls its status, on a thread that is never interrupted: an interrupted Hadoop client
/// may lose track of a job that it just submitted, and leave it running.
final class JobMonitor {
    private static final long LOCAL_POLL_MILLIS = 10;
    private static final long POLL_MILLIS = 200;
    /// Shorter than the command's 60-second shutdown timeout, which also covers deleting files.
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(40);

    private final Job job;
    private final HadoopUser user;
    private final Listener listener;
    private final String phase;
    private final long totalBytes;
    private final boolean isLocalRunner;
    private volatile boolean cancelled;

    JobMonitor(Job job, HadoopEnvironment environment, Listener listener, String phase, long totalBytes) {
        this.job = job;
        user = environment.user();
        this.listener = listener;
        this.phase = phase;
        this.totalBytes = totalBytes;
        isLocalRunner = environment.isLocalRunner();
    }

    Optional<JobFailure> run() {
        WorkerGroup.checkCancelled();
        FutureTask<Optional<JobFailure>> monitorTask = new FutureTask<>(() -> user.doAs(this::runJob));
        // The local runner's threads inherit this thread group.
        ThreadGroup group = new ThreadGroup("tally-job");
        Thread.ofPlatform().group(group).name("tally-job").daemon(false).start(monitorTask);
        try {
            return monitorTask.get();
        } catch (ExecutionException e) {
            return Optional.of(new JobFailure(
                    new RunException("the cluster did not run the job: " + RootCauseMessage.of(e), "", e), false));
        } catch (InterruptedException e) {
            cancelled = true;
            throw new CancelledException();
        } finally {
            awaitTermination(group);
            if (cancelled) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Optional<JobFailure> runJob() throws IOException, InterruptedException, ClassNotFoundException {
        try (job) {
            job.submit();
            if (isLocalRunner) {
                return pollUntilComplete(job).getState() == JobStatus.State.SUCCEEDED
                        ? Optional.empty()
                        : Optional.of(new JobFailure(new RunException(job.getJobID() + " failed", ""), false));
            }
            listener.status(job.getJobID() + " is " + phase + ": " + job.getTrackingURL());
            try (YarnJobObserver observer = new YarnJobObserver(job)) {
                Optional<JobFailure> failure = observer.findFailure(pollUntilComplete(observer.getJob()));
                if (failure.isPresent()) {
                    // The application master deletes the job directory, but it may never have started.
                    Path jobDirectory = new Path(job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR));
                    jobDirectory.getFileSystem(job.getConfiguration()).delete(jobDirectory, true);
                }
                return failure;
            }
        }
    }

    private JobStatus pollUntilComplete(Job handle) throws IOException, InterruptedException {
        JobStatus status = handle.getStatus();
        for (; !status.isJobComplete(); status = handle.getStatus()) {
            float progress = job.getNumReduceTasks() == 0
                    ? status.getMapProgress()
                    : (status.getMapProgress() + status.getReduceProgress()) / 2;
            listener.progress(phase, (long) (progress * (double) totalBytes), totalBytes);
            if (cancelled) {
                handle.killJob();
            }
            Thread.sleep(isLocalRunner ? LOCAL_POLL_MILLIS : POLL_MILLIS);
        }
        return status;
    }

    /// Waits until the job is killed and the local runner's threads exit, since they use the job's files after it
    /// completes.
    private void awaitTermination(ThreadGroup group) {
        Instant deadline = Instant.now().plus(KILL_TIMEOUT);
        Thread[] threads = new Thread[2 * group.activeCount() + 1];
        for (Thread thread : Arrays.copyOf(threads, group.enumerate(threads))) {
            try {
                var _ = thread.isDaemon() || thread.join(Duration.between(Instant.now(), deadline));
            } catch (InterruptedException e) {
                cancelled = true;
            }
        }
    }
}
