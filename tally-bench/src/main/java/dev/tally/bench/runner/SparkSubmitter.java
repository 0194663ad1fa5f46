package dev.tally.bench.runner;

import static java.util.Objects.requireNonNull;

import dev.tally.bench.data.DataFormat;
import dev.tally.bench.data.DataSet;
import dev.tally.bench.jobs.PeerQuery;
import dev.tally.bench.jobs.SparkQueries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/// Runs Spark SQL on YARN in client mode, and times the entire process, as for the tally command.
///
/// @param home the directory of the driver's source and of the POM that lists Spark's jars
record SparkSubmitter(Path home) {
    private static final Pattern COUNTER = Pattern.compile("(?m)^counter (\\S+) (\\d+)$");
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.lang",
            "java.lang.invoke",
            "java.nio",
            "java.util",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.util.calendar");

    /// Downloads Spark unless it is present, and compiles the driver.
    void install() throws IOException, InterruptedException {
        if (!Files.exists(home.resolve("target/SparkSqlJob.class"))) {
            Processes.run(new ProcessBuilder(
                            "mvn",
                            "--quiet",
                            "--batch-mode",
                            "--file",
                            home.resolve("pom.xml").toString())
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT));
        }
        Processes.run(new ProcessBuilder(
                findJavaTool("javac"),
                "-proc:none",
                "-cp",
                getJarDirectory() + "/*",
                "-d",
                home.resolve("target").toString(),
                home.resolve("SparkSqlJob.java").toString()));
    }

    Path getJarDirectory() {
        return home.resolve("target/jars");
    }

    private static String findJavaTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /// Returns Spark's properties for executors of a map task's size, as many as fit beside the application master.
    static Map<String, String> sizeContainers(JobConf job, long clusterMegabytes) {
        int taskMegabytes = job.getMemoryRequired(TaskType.MAP);
        int heapMegabytes = JobConf.parseMaximumHeapSizeMB(job.getTaskJavaOpts(TaskType.MAP));
        int masterMegabytes = job.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB);
        long executorCount = Math.max(1, (clusterMegabytes - masterMegabytes) / taskMegabytes);
        return Map.of(
                "spark.executor.instances", Long.toString(executorCount),
                "spark.executor.cores", job.get(MRJobConfig.MAP_CPU_VCORES, "1"),
                "spark.executor.memory", heapMegabytes + "m",
                "spark.executor.memoryOverhead", (taskMegabytes - heapMegabytes) + "m",
                "spark.yarn.am.memory", masterMegabytes * 2 / 3 + "m",
                "spark.yarn.am.memoryOverhead", masterMegabytes / 3 + "m");
    }

    RunResult run(RunSpec spec, HadoopCluster.RemotePaths paths, Map<String, String> properties)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(findJavaTool("java"), "-Dspark.master=yarn", "-Dspark.ui.enabled=false"));
        OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
        String classPath = Stream.of(System.getenv("HADOOP_CONF_DIR"), home.resolve("target"), getJarDirectory() + "/*")
                .map(Object::toString)
                .collect(Collectors.joining(File.pathSeparator));
        PeerQuery query = requireNonNull(SparkQueries.BY_JOB_NAME.get(spec.job().name()));
        command.addAll(List.of("-cp", classPath, "SparkSqlJob", paths.output(), query.code(), query.countersQuery()));
        command.add(formatView("data", spec.job().data(), paths.input()));
        spec.job().joined().ifPresent(joined -> command.add(formatView("joined", joined.data(), paths.joined())));
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        long start = System.nanoTime();
        String stderr = Processes.run(builder);
        return new RunResult(
                RunResult.secondsSince(start),
                COUNTER.matcher(stderr)
                        .results()
                        .collect(Collectors.toMap(match -> match.group(1), match -> Long.valueOf(match.group(2)))),
                0,
                TallyCommandRunner.sumShuffledBytes(stderr));
    }

    private static String formatView(String name, DataSet data, String path) {
        String source = data.format() == DataFormat.LINES
                ? "text options (path '%s')".formatted(path)
                : "csv options (path '%s', sep '%s', header '%s')"
                        .formatted(path, data.format().delimiter, data.format().header);
        return "create temporary view %s (%s) using %s"
                .formatted(name, data.schema().replace("varchar", "string"), source);
    }
}
