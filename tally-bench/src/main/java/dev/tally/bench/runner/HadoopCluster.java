package dev.tally.bench.runner;

import dev.tally.bench.jobs.SparkQueries;
import dev.tally.bench.jobs.Workload;
import dev.tally.bench.mapreduce.BaselineJobs;
import dev.tally.bench.mapreduce.JobChain;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/// The Hadoop cluster configured on the class path. Inputs are cached in `tally-bench` in the user's home directory.
public final class HadoopCluster {
    /// A shared cluster may never become idle.
    private static final int IDLE_TIMEOUT_SECONDS = 10;

    private final Configuration configuration = new Configuration();
    private final FileSystem fileSystem;
    private final Path benchmarkDirectory;

    public HadoopCluster() throws IOException {
        fileSystem = FileSystem.get(configuration);
        benchmarkDirectory = new Path(fileSystem.getHomeDirectory(), "tally-bench");
    }

    /// Returns a runner for the tally command with `--engine hadoop`.
    public EngineRunner createTallyRunner(TallyCommandRunner tally) {
        return new ClusterRunner(EngineRunner.TALLY, job -> !job.piped(), (spec, paths) -> {
            List<String> command = tally.buildCommand(spec.job(), paths.input(), paths.output() + "/");
            spec.job()
                    .joined()
                    .ifPresent(joined ->
                            Collections.replaceAll(command, joined.path().toString(), paths.joined()));
            command.addAll(List.of("--engine", "hadoop"));
            return tally.run(spec, command);
        });
    }

    /// Returns a runner for the hand-written MapReduce jobs, submitted from this JVM.
    public EngineRunner createBaselineRunner() {
        return new ClusterRunner("textbook", job -> BaselineJobs.hasJob(job.name()), (spec, paths) -> {
            long start = System.nanoTime();
            JobChain chain = new JobChain(configuration, new Path(paths.input()), new Path(paths.output()));
            BaselineJobs.run(spec.job().name(), chain);
            return new RunResult(RunResult.secondsSince(start), chain.getCounters(), 0, chain.getShuffledBytes());
        });
    }

    /// Returns a runner for Spark SQL, whose jars are downloaded to `home` and uploaded before any run is timed.
    public EngineRunner createSparkRunner(java.nio.file.Path home) throws IOException, InterruptedException {
        SparkSubmitter spark = new SparkSubmitter(home);
        spark.install();
        Path jarDirectory = upload(spark.getJarDirectory());
        return new ClusterRunner("spark", job -> SparkQueries.BY_JOB_NAME.containsKey(job.name()), (spec, paths) -> {
            long clusterMegabytes = listNodes().stream()
                    .mapToLong(node -> node.getCapability().getMemorySize())
                    .sum();
            Map<String, String> properties =
                    new HashMap<>(SparkSubmitter.sizeContainers(new JobConf(configuration), clusterMegabytes));
            properties.put("spark.yarn.jars", jarDirectory + "/*");
            return spark.run(spec, paths, properties);
        });
    }

    private Path upload(java.nio.file.Path local) throws IOException {
        Path remote = new Path(benchmarkDirectory, local.getFileName().toString());
        if (!fileSystem.exists(remote)) {
            Path temporaryPath = new Path(benchmarkDirectory, "_upload-" + UUID.randomUUID());
            fileSystem.copyFromLocalFile(new Path(local.toUri()), temporaryPath);
            if (!fileSystem.rename(temporaryPath, remote)) {
                throw new IOException("cannot rename " + temporaryPath + " to " + remote);
            }
        }
        return remote;
    }

    /// An application master retains its container for five seconds after its job, which would delay the next job.
    private void awaitIdle() throws IOException, InterruptedException, YarnException {
        for (int second = 0;
                second < IDLE_TIMEOUT_SECONDS && listNodes().stream().anyMatch(node -> node.getNumContainers() > 0);
                second++) {
            Thread.sleep(1000);
        }
    }

    private List<NodeReport> listNodes() throws IOException, YarnException {
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(configuration);
            yarn.start();
            return yarn.getNodeReports(NodeState.RUNNING);
        }
    }

    /// @param joined empty if the job has no join
    record RemotePaths(String input, String joined, String output) {}

    private interface JobSubmitter {
        RunResult run(RunSpec spec, RemotePaths paths) throws Exception;
    }

    /// Uploads the input and downloads the output, outside the measured time.
    private final class ClusterRunner implements EngineRunner {
        private final String name;
        private final Predicate<Workload> jobFilter;
        private final JobSubmitter submitter;

        ClusterRunner(String name, Predicate<Workload> jobFilter, JobSubmitter submitter) {
            this.name = name;
            this.jobFilter = jobFilter;
            this.submitter = submitter;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public boolean canRun(Workload job) {
            return jobFilter.test(job);
        }

        @Override
        public RunResult run(RunSpec spec) throws Exception {
            Path scratch = new Path(benchmarkDirectory, "run-" + UUID.randomUUID());
            Path output = new Path(scratch, "answer");
            fileSystem.mkdirs(scratch);
            try {
                String input = upload(spec.input()).toString();
                String joined = spec.job().joined().isEmpty()
                        ? ""
                        : upload(spec.job().joined().get().path()).toString();
                awaitIdle();
                RunResult result = submitter.run(spec, new RemotePaths(input, joined, output.toString()));
                fileSystem.copyToLocalFile(
                        false, output, new Path(spec.getOutputPath().toUri()), true);
                return result;
            } finally {
                fileSystem.delete(scratch, true);
            }
        }
    }
}
