package dev.tally.hadoop.cluster;

import dev.tally.Listener;
import dev.tally.RunException;
import dev.tally.Settings;
import dev.tally.filesystem.StagingDirectory;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.hadoop.filesystem.HadoopUser;
import dev.tally.hadoop.filesystem.RootCauseMessage;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/// One run's session with YARN or Hadoop's local runner: the configuration that its jobs share, and a staging directory
/// that tasks can access, which [#close] deletes.
public final class ClusterSession implements Closeable {
    private final HadoopEnvironment environment;
    private final JobConf baseConfiguration;
    private final HadoopUser user;
    private final StorageResolver storageResolver;
    private final Listener listener;
    private final StagingDirectory stagingDirectory;
    private final UberMode uberMode;

    /// A path on each remote file system that tasks use, in addition to that of the staging directory.
    private final Set<Path> accessedPaths = new LinkedHashSet<>();

    /// The directory for intermediate data: inside an output's encryption zone if there is one, else the staging
    /// directory.
    private final StoragePath dataDirectory;

    /// @param outputDirectories the temporary directories of the job's outputs
    /// @throws RunException if the cluster does not answer
    public ClusterSession(HadoopEnvironment environment, Settings settings, List<StoragePath> outputDirectories)
            throws IOException {
        this.environment = environment;
        user = environment.user();
        storageResolver = environment.storageResolver();
        baseConfiguration = new JobConf(environment.configuration());
        listener = settings.listener();
        uberMode = new UberMode(baseConfiguration);
        StoragePath encrypted = findEncryptedDirectory(environment, outputDirectories);
        if (encrypted != null) {
            baseConfiguration.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, true);
            addAccessedPaths(List.of(encrypted));
        }
        StoragePath stagingRoot;
        if (environment.isLocalRunner()) {
            listener.status("no cluster is configured, so the job runs on Hadoop's local runner");
            stagingRoot =
                    StorageResolver.resolveLocal(settings.tempDir().toString()).toCanonicalPath();
        } else {
            stagingRoot = storageResolver
                    .resolve(connectToYarn().toString())
                    .resolve("tally")
                    .toCanonicalPath();
        }
        StagingDirectory.recoverAbandoned(stagingRoot);
        stagingDirectory = new StagingDirectory(stagingRoot);
        dataDirectory = encrypted == null ? stagingDirectory.resolve("") : encrypted.resolve("intermediate");
        if (environment.isLocalRunner()) {
            baseConfiguration.set(
                    MRConfig.LOCAL_DIR, stagingDirectory.resolve("local").path());
            baseConfiguration.set(
                    "mapreduce.jobtracker.staging.root.dir",
                    stagingDirectory.resolve("staging").path());
            return;
        }
        try {
            configureContainers(stagingRoot, settings);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void configureContainers(StoragePath stagingRoot, Settings settings) throws IOException {
        ArtifactCache artifactCache = new ArtifactCache(stagingRoot, stagingDirectory, YearMonth.now(ZoneOffset.UTC));
        artifactCache.deleteUnusedGenerations();
        DependencyUploader.uploadDependencies(artifactCache, baseConfiguration);
        TaskRuntimeProvisioner.provisionRuntime(artifactCache, storageResolver, settings.tempDir(), baseConfiguration);
        ContainerJvmOptions.configure(
                baseConfiguration, DependencyUploader.uploadAgent(artifactCache, baseConfiguration));
    }

    public UberMode getUberMode() {
        return uberMode;
    }

    private static @Nullable StoragePath findEncryptedDirectory(
            HadoopEnvironment environment, List<StoragePath> directories) throws IOException {
        for (StoragePath directory : directories) {
            if (!directory.isLocal() && environment.remoteStorage().isEncrypted(directory.path())) {
                return directory;
            }
        }
        return null;
    }

    public HadoopEnvironment getEnvironment() {
        return environment;
    }

    /// Connects to YARN and returns the user's staging directory, whose owner and permissions Hadoop has verified.
    private Path connectToYarn() throws IOException {
        var _ = storageResolver
                .resolve(
                        FileSystem.getDefaultUri(baseConfiguration).resolve("/").toString())
                .getStatus();
        org.apache.hadoop.mapreduce.Cluster yarn = user.connectWithTimeout(
                environment.describeScheduler(),
                "Check yarn-site.xml in HADOOP_CONF_DIR, and that the cluster is running.",
                () -> {
                    var client = new org.apache.hadoop.mapreduce.Cluster(baseConfiguration);
                    client.getClusterStatus();
                    return client;
                });
        try {
            return user.doAs(() -> FileSystem.get(baseConfiguration)
                    .makeQualified(JobSubmissionFiles.getStagingDir(yarn, baseConfiguration)));
        } finally {
            yarn.close();
        }
    }

    /// Returns whether tasks can access `path`. If the default file system is `file:`, it is assumed to be shared
    /// by all nodes.
    public boolean isAccessibleToTasks(StoragePath path) {
        return !path.isLocal() || stagingDirectory.resolve("").isLocal();
    }

    public StoragePath getStagingPath(String name) {
        return dataDirectory.resolve(name);
    }

    /// Declares that tasks use `storagePaths`, for whose file systems a secure cluster requires delegation tokens.
    public void addAccessedPaths(Collection<StoragePath> storagePaths) {
        storagePaths.stream()
                .filter(path -> !path.isLocal())
                .map(path -> toHadoopPath(path))
                .forEach(path -> accessedPaths.add(new Path(path, "/")));
    }

    /// Creates a job from the session's base configuration. It has its own delegation tokens, because YARN cancels a
    /// job's tokens when it ends.
    public Job createJob() throws IOException {
        JobConf configuration = new JobConf(baseConfiguration);
        configuration.setCredentials(new Credentials(baseConfiguration.getCredentials()));
        if (configuration.getCredentials().numberOfTokens() > 0
                || !user.user().getTokens().isEmpty()) {
            // The caller's own tokens, such as those from a workflow scheduler, must outlive this job.
            ConfigurationDefaults.setDefault(configuration, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        }
        return user.doAs(() -> {
            Job job = Job.getInstance(configuration);
            TokenCache.obtainTokensForNamenodes(
                    job.getCredentials(), accessedPaths.toArray(new Path[0]), configuration);
            return job;
        });
    }

    /// Runs `job` to completion. Interrupting the calling thread kills it.
    ///
    /// @param phase the phase name for the listener
    /// @param totalBytes the input size, for progress reports
    public Optional<JobFailure> runJob(Job job, String phase, long totalBytes) {
        return new JobMonitor(job, environment, listener, phase, totalBytes).run();
    }

    static Path toHadoopPath(StoragePath path) {
        return path.isLocal() ? new Path(new File(path.path()).toURI()) : new Path(path.path());
    }

    /// A cleanup error must not fail a run whose output is committed. A later run deletes the remaining files.
    @Override
    public void close() {
        try {
            stagingDirectory.close();
        } catch (IOException e) {
            listener.status("cannot remove " + stagingDirectory.resolve("").path() + ": " + RootCauseMessage.of(e));
        }
    }
}
