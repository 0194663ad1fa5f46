package dev.tally.hadoop.cluster;

import dev.tally.RunException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.HadoopIllegalArgumentException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/// Observes a submitted job through its application master and the ResourceManager. It never asks the history server,
/// because many clusters run none, and the connection error would hide the job's outcome.
final class YarnJobObserver implements Closeable {
    private static final int EVENTS_PER_REQUEST = 1000;

    private final Job job;
    private final ApplicationId applicationId;

    YarnJobObserver(Job submitted) throws IOException {
        JobConf configuration = new JobConf(submitted.getConfiguration());
        configuration.set(JHAdminConfig.MR_HISTORY_ADDRESS, "");
        JobStatus status = new JobStatus(
                submitted.getJobID(), 0, 0, 0, 0, JobStatus.State.PREP, JobPriority.NORMAL, "", "", "", "");
        job = Job.getInstance(new Cluster(configuration), status, configuration);
        applicationId = TypeConverter.toYarn(submitted.getJobID()).getAppId();
    }

    /// Returns the handle for polling and killing the job.
    Job getJob() {
        return job;
    }

    /// Returns the failure of the job, which has completed with `status`.
    Optional<JobFailure> findFailure(JobStatus status) throws IOException, InterruptedException {
        // Without a history server, `status` is SUCCEEDED for any job whose application master has exited normally.
        ApplicationReport application = getApplicationReport();
        FinalApplicationStatus outcome = application.getFinalApplicationStatus();
        boolean isKilled = status.getState() == JobStatus.State.KILLED || outcome == FinalApplicationStatus.KILLED;
        if (status.getState() == JobStatus.State.SUCCEEDED && !isKilled && outcome != FinalApplicationStatus.FAILED) {
            return Optional.empty();
        }
        String text = (isKilled ? "" : findTaskDiagnostics()) + "\n" + application.getDiagnostics();
        Optional<RunException> runtimeError = TaskRuntimeProvisioner.diagnoseFailure(text, job.getConfiguration());
        YarnDiagnostics diagnostics = YarnDiagnostics.parse(text);
        return Optional.of(new JobFailure(
                runtimeError.orElseGet(() -> new RunException(
                        job.getJobID() + (isKilled ? " was killed: " : " failed: ") + diagnostics.getCause(),
                        diagnostics.formatDetails() + "See: yarn logs -applicationId " + applicationId)),
                !isKilled && runtimeError.isEmpty()));
    }

    private ApplicationReport getApplicationReport() throws IOException {
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(job.getConfiguration());
            yarn.start();
            return yarn.getApplicationReport(applicationId);
        } catch (YarnException e) {
            throw new IOException(e);
        }
    }

    /// Returns the diagnostics of the last failed attempt. The application master answers for 5 s after its job ends.
    private String findTaskDiagnostics() throws IOException, InterruptedException {
        TaskCompletionEvent lastFailure = null;
        for (int offset = 0, count = EVENTS_PER_REQUEST; count > 0; offset += count) {
            TaskCompletionEvent[] events = job.getTaskCompletionEvents(offset, EVENTS_PER_REQUEST);
            count = events.length;
            for (TaskCompletionEvent event : events) {
                if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED
                        || event.getStatus() == TaskCompletionEvent.Status.FAILED) {
                    lastFailure = event;
                }
            }
        }
        return lastFailure == null ? "" : String.join("\n", job.getTaskDiagnostics(lastFailure.getTaskAttemptId()));
    }

    @Override
    public void close() throws IOException {
        try {
            job.close();
        } catch (HadoopIllegalArgumentException e) {
            // Hadoop tries to close the stub that replaces a finished application master, after it has closed the rest.
        }
    }
}
