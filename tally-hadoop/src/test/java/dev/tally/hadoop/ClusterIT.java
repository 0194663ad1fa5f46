package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.CancelledException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.RunException;
import dev.tally.Settings;
import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.CreateEncryptionZoneFlag;
import org.apache.hadoop.hdfs.client.HdfsAdmin;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Runs jobs on a real HDFS and YARN cluster whose nodes have no Java installed.
class ClusterIT {
    private static final Map<String, String> MULTI_CONTAINER_PROPERTIES =
            Map.of("mapreduce.job.reduces", "2", "mapreduce.input.fileinputformat.split.maxsize", "6000");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path clusterDirectory;

    private static MiniCluster cluster;
    private static FileSystem hdfs;
    /// This run only waits for a timeout, so it runs concurrently with the other tests.
    private static CompletableFuture<Result> unreachableClusterRun;
    private static String unusedAddress;

    @TempDir
    Path tempDirectory;

    private final RecordingListener listener = new RecordingListener();
    private final String targetDirectory = cluster.toHdfsUri("/results/" + UUID.randomUUID());

    @BeforeAll
    static void startCluster() throws Exception {
        cluster = new MiniCluster(clusterDirectory);
        hdfs = cluster.getFileSystem();
        SampleInputs.writeAll(clusterDirectory.resolve("samples"));
        StorageResolver.resolveLocal(clusterDirectory + "/samples/odd").delete();
        hdfs.copyFromLocalFile(toHadoopPath(clusterDirectory + "/samples"), toHadoopPath("/samples"));
        unusedAddress = "127.0.0.1:" + HadoopDaemons.findFreePorts(1).getFirst();
        Engine unreachableEngine =
                HadoopEngine.create(createSettings(Map.of("yarn.resourcemanager.address", unusedAddress)));
        unreachableClusterRun = CompletableFuture.supplyAsync(
                () -> unreachableEngine.run(createSalesJob().build(), Output.rows(_ -> {})));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    /// Only the cached jars and Java runtime may remain.
    @AfterEach
    void assertNoIntermediateData() throws IOException {
        assertThat(listFilesRecursively("/").filter(file -> file.contains("/.staging/") || file.contains("/.tally-")))
                .allMatch(file -> file.matches(".*/\\.staging/tally/cache-[\\d-]+/\\p{XDigit}+-[\\w.]+"));
    }

    static List<JobScenario> listReferenceJobs() {
        return JobScenario.REFERENCE_JOBS;
    }

    @ParameterizedTest
    @MethodSource("listReferenceJobs")
    void referenceJobsMatchLocalEngine(JobScenario job) throws IOException {
        boolean multiContainer = job.name().equals("words");
        assertMatchesLocalEngine(job, multiContainer ? MULTI_CONTAINER_PROPERTIES : Map.of());
        assertThat(listener.messages.getFirst()).containsPattern("http://.*application_");
        assertThat(listFilesRecursively("/")).anyMatch(file -> file.endsWith("-java.zip"));
        assertThat(listener.getJobSummaries()).hasSize(multiContainer ? 2 : 1);
    }

    @Test
    void stagesLocalFilesAndUploadsAllDependencies() throws IOException {
        JobScenario job = new JobScenario(
                "libraries",
                "events.jsonl",
                "out.xlsx",
                options ->
                        options.where("regexp_matches(user.name, '^[a-z]+$')").sort("user.name collate zh"));
        String samples = clusterDirectory + "/samples";
        RunResult expected = RunResult.of(job, Engine.local(), samples, tempDirectory.resolve("local"));
        assertThat(RunResult.of(job, createHadoopEngine(Map.of()), samples, targetDirectory, this::downloadOutput))
                .isEqualTo(expected);
        assertThat(listener.phases).contains("staging");
    }

    @Test
    void countersAreExactAfterTaskIsKilled() throws Exception {
        AtomicBoolean finished = new AtomicBoolean();
        CompletableFuture<Long> killedCount = CompletableFuture.supplyAsync(() -> {
            while (!finished.get()) {
                List<ProcessHandle> reducers =
                        cluster.findContainers("_r_000000_0").toList();
                if (!reducers.isEmpty()) {
                    return reducers.stream()
                            .filter(ProcessHandle::destroyForcibly)
                            .count();
                }
                LockSupport.parkNanos(50_000_000);
            }
            return 0L;
        });
        try {
            assertMatchesLocalEngine(JobScenario.REFERENCE_JOBS.getLast(), MULTI_CONTAINER_PROPERTIES);
        } finally {
            finished.set(true);
        }
        assertThat(killedCount.get()).isOne();
        String job = listener.messages
                .getFirst()
                .substring(0, listener.messages.getFirst().indexOf(' '));
        String history = listFilesRecursively("/")
                .filter(file -> file.contains(job) && file.endsWith(".jhist"))
                .findFirst()
                .orElseThrow();
        try (InputStream in = hdfs.open(toHadoopPath(history))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).contains("_r_000000_1", "tally: 等第", "语文不及格");
        }
    }

    @Test
    void cancellationKillsJob() throws Exception {
        Thread testThread = Thread.currentThread();
        AtomicBoolean interrupted = new AtomicBoolean();
        Engine engine =
                HadoopEngine.create(createSettings(MULTI_CONTAINER_PROPERTIES).withListener(new Listener() {
                    @Override
                    public void progress(String phase, long done, long total) {
                        if (done > 0 && !phase.equals("staging") && !interrupted.getAndSet(true)) {
                            testThread.interrupt();
                        }
                    }
                }));
        assertThatThrownBy(() ->
                        engine.run(createSalesJob().sort("amount").build(), Output.path(targetDirectory + "/out/")))
                .isInstanceOf(CancelledException.class);
        assertThat(Thread.interrupted()).isTrue();
        ApplicationReport lastApplication = Collections.max(
                cluster.getYarnClient().getApplications(), Comparator.comparing(ApplicationReport::getApplicationId));
        assertThat(lastApplication.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
        assertThat(hdfs.exists(toHadoopPath(targetDirectory))).isFalse();
    }

    @Test
    void incompatibleJavaRuntimeReportsError() throws IOException {
        Path archive = tempDirectory.resolve("other.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("jdk/bin/java"));
            // An ELF header with no machine type.
            zip.write(Arrays.copyOf("\177ELF\2\1\1".getBytes(US_ASCII), 256));
        }
        Engine engine = createHadoopEngine(Map.of("tally.java.archive", archive.toString(), "tally.java.home", "jdk"));
        assertThatThrownBy(() -> engine.run(createSalesJob().build(), Output.rows(_ -> {})))
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll("processor", "other.zip");
    }

    @Test
    void unreachableClusterReportsAddress() {
        assertThatThrownBy(unreachableClusterRun::join)
                .cause()
                .isInstanceOf(RunException.class)
                .hasMessageStartingWith("cannot reach YARN at " + unusedAddress);
    }

    @Test
    void localEngineReadsAndWritesHdfs() throws IOException {
        JobScenario job = new JobScenario(
                "directories",
                "hive",
                "out/",
                options -> options.sort("amount").partitionBy("salesman").overwrite());
        RunResult expected =
                RunResult.of(job, Engine.local(), clusterDirectory + "/samples", tempDirectory.resolve("local"));
        Engine engine = Engine.local(createSettings(Map.of()));
        RunResult.of(job, engine, cluster.toHdfsUri("/samples"), targetDirectory, () -> tempDirectory);
        assertThat(RunResult.of(job, engine, cluster.toHdfsUri("/samples"), targetDirectory, this::downloadOutput))
                .isEqualTo(expected);
    }

    @Test
    void allThreadsRunAsCallingUser() throws Exception {
        hdfs.mkdirs(toHadoopPath(targetDirectory));
        hdfs.setOwner(toHadoopPath(targetDirectory), "guest", "guests");
        Job job = createSalesJob().sort("amount").partitionBy("salesman").build();
        UserGroupInformation.createRemoteUser("guest").doAs((PrivilegedExceptionAction<Result>)
                () -> Engine.local(createSettings(Map.of())).run(job, Output.path(targetDirectory + "/out/")));
        List<String> files = listFilesRecursively(targetDirectory).toList();
        assertThat(files).hasSizeGreaterThan(2);
        for (String file : files) {
            assertThat(hdfs.getFileStatus(toHadoopPath(file)).getOwner()).isEqualTo("guest");
        }
    }

    @Test
    void deletesOnlyAbandonedStagingDirectories() throws IOException {
        hdfs.create(toHadoopPath(targetDirectory + "/.tally-000000000000dead/owner"))
                .close();
        try (var _ = hdfs.create(toHadoopPath(targetDirectory + "/.tally-00000000000a11fe/owner"))) {
            Engine.local(createSettings(Map.of()))
                    .run(createSalesJob().build(), Output.path(targetDirectory + "/out.tsv"));
        }
        assertThat(hdfs.listStatus(toHadoopPath(targetDirectory)))
                .extracting(file -> file.getPath().getName())
                .containsExactly(".tally-00000000000a11fe", "out.tsv");
        hdfs.delete(toHadoopPath(targetDirectory), true);
    }

    @Test
    void overwriteKeepsEncryptionZoneAndEncryptsIntermediateData() throws IOException {
        var zone = toHadoopPath(targetDirectory);
        hdfs.mkdirs(zone);
        new HdfsAdmin(hdfs.getUri(), cluster.createConfiguration())
                .createEncryptionZone(
                        zone, MiniCluster.ENCRYPTION_KEY, EnumSet.of(CreateEncryptionZoneFlag.PROVISION_TRASH));
        List<String> attemptFiles = new ArrayList<>();
        Map<String, String> properties =
                Map.of("mapreduce.job.reduces", "1", "fs.viewfs.mounttable.default.link./zone", targetDirectory);
        Engine engine = HadoopEngine.create(createSettings(properties).withListener(new Listener() {
            @Override
            public void status(String message) {
                if (message.contains(" ran ")) {
                    try {
                        listFilesRecursively("/")
                                .filter(file -> file.contains("/job-1/"))
                                .forEach(attemptFiles::add);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }
        }));
        Job job = createSalesJob().sort("amount").overwrite().build();

        engine.run(job, Output.path("viewfs:///zone/"));

        Engine.local(createSettings(Map.of())).run(job, Output.path(tempDirectory + "/expected/"));
        assertThat(readText(targetDirectory + "/part-r-00000"))
                .isEqualTo(Files.readString(tempDirectory.resolve("expected/part-r-00000")));
        assertThat(hdfs.getFileStatus(toHadoopPath(targetDirectory + "/part-r-00000"))
                        .isEncrypted())
                .isTrue();
        assertThat(hdfs.exists(toHadoopPath(targetDirectory + "/.Trash"))).isTrue();
        assertThat(attemptFiles).isNotEmpty().allMatch(file -> file.startsWith(targetDirectory));
    }

    @ParameterizedTest
    @ValueSource(strings = {"acl", "owner", "quota", "none"})
    void overwritePreservesHdfsAttributes(String attribute) throws IOException {
        Engine engine = Engine.local(createSettings(Map.of()));
        for (String output : List.of(targetDirectory + "/out/", targetDirectory + "/out.tsv")) {
            engine.run(createSalesJob().build(), Output.path(output));
            switch (attribute) {
                case "acl" ->
                    hdfs.modifyAclEntries(
                            toHadoopPath(output), AclEntry.parseAclSpec("user:guest:rwx,group::---", true));
                case "owner" -> hdfs.setOwner(toHadoopPath(output), "guest", "finance");
                case "quota" -> hdfs.setQuota(toHadoopPath(targetDirectory + "/out"), 100, Long.MAX_VALUE);
                default -> hdfs.setPermission(toHadoopPath(output), new FsPermission("700"));
            }
            String expected = describeAttributes(output);

            engine.run(createSalesJob().top(1).select("'new' as c1").overwrite().build(), Output.path(output));

            assertThat(describeAttributes(output)).isEqualTo(expected);
            assertThat(readText(output.endsWith("/") ? output + "part-r-00000" : output))
                    .endsWith("new\n");
        }
    }

    private static String describeAttributes(String output) throws IOException {
        return hdfs.getAclStatus(toHadoopPath(output)) + " "
                + hdfs.getFileStatus(toHadoopPath(output)).getPermission() + " "
                + hdfs.getQuotaUsage(toHadoopPath(output)).getQuota();
    }

    @Test
    void inputGuardResolvesMountPointsAndHostNames() throws IOException {
        Engine engine =
                Engine.local(createSettings(Map.of("fs.viewfs.mounttable.default.link./data", targetDirectory)));
        writeText(targetDirectory + "/out/_SUCCESS", "");
        writeText(targetDirectory + "/out/in.csv", "n\n1\n");

        for (String alias :
                List.of("viewfs:///data", "viewfs:/data", targetDirectory.replace("127.0.0.1", "localhost"))) {
            assertThatThrownBy(() -> engine.run(
                            Job.builder().input(alias + "/out").overwrite().build(),
                            Output.path(targetDirectory + "/out/")))
                    .hasMessageContaining("because the job reads");
        }
        engine.run(Job.builder().input("viewfs:///data/out").build(), Output.path("viewfs:///data/a/b.csv"));
        assertThat(readText(targetDirectory + "/a/b.csv")).isEqualTo("n\n1\n");
    }

    @Test
    void openFileIsReadToItsLastFlushOrRejected() throws IOException {
        Engine engine = Engine.local(createSettings(Map.of()));
        Job job = Job.builder()
                .input(targetDirectory + "/in")
                .agg("sum(n) as total")
                .build();
        try (FSDataOutputStream writer = hdfs.create(toHadoopPath(targetDirectory + "/in/open.csv"))) {
            writer.writeBytes("n\n1\n2");
            writer.hflush();
            assertThatThrownBy(() -> engine.run(job, Output.rows(_ -> {})))
                    .hasMessageContaining("still open for writing");

            writer.writeBytes("00\n");
            writer.hflush();
            engine.run(job, Output.path(tempDirectory + "/total.csv"));
            assertThat(tempDirectory.resolve("total.csv")).hasContent("total\n201\n");
        }
    }

    @Test
    void taskRejectsInputReplacedAfterPlanning() throws IOException {
        writeText(targetDirectory + "/in.csv", "id,amount\n2,700\n");
        Map<String, String> properties = Map.of("mapreduce.framework.name", "local");
        Engine engine = HadoopEngine.create(createSettings(properties)
                .withTempDir(tempDirectory)
                .withListener(new Listener() {
                    @Override
                    public void status(String message) {
                        try {
                            writeText(targetDirectory + "/in.csv", "amount,id\n700,2\n");
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                }));

        assertThatThrownBy(() -> engine.run(
                        Job.builder().input(targetDirectory + "/in.csv").build(), Output.rows(_ -> {})))
                .hasMessageContainingAll("in.csv", "replaced");
    }

    private static void writeText(String file, String text) throws IOException {
        try (OutputStream stream = hdfs.create(toHadoopPath(file))) {
            stream.write(text.getBytes(UTF_8));
        }
    }

    private static String readText(String file) throws IOException {
        try (InputStream stream = hdfs.open(toHadoopPath(file))) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }

    private void assertMatchesLocalEngine(JobScenario job, Map<String, String> properties) throws IOException {
        String samples = cluster.toHdfsUri("/samples");
        RunResult expected =
                RunResult.of(job, Engine.local(createSettings(Map.of())), samples, tempDirectory.resolve("local"));
        assertThat(RunResult.of(job, createHadoopEngine(properties), samples, targetDirectory, this::downloadOutput))
                .isEqualTo(expected);
    }

    private Path downloadOutput() throws IOException {
        hdfs.copyToLocalFile(false, toHadoopPath(targetDirectory), toHadoopPath(tempDirectory + "/fetched"), true);
        return tempDirectory.resolve("fetched");
    }

    private Engine createHadoopEngine(Map<String, String> properties) {
        return HadoopEngine.create(createSettings(properties).withListener(listener));
    }

    private static Settings createSettings(Map<String, String> properties) {
        Map<String, String> merged = new HashMap<>(cluster.getProperties());
        merged.putAll(properties);
        return Settings.defaults().withHadoop(merged);
    }

    private static Job.Builder createSalesJob() {
        return Job.builder().input(cluster.toHdfsUri("/samples/sales.tsv"));
    }

    private static Stream<String> listFilesRecursively(String directory) throws IOException {
        List<String> files = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> iterator = hdfs.listFiles(toHadoopPath(directory), true);
                iterator.hasNext(); ) {
            files.add(iterator.next().getPath().toString());
        }
        return files.stream();
    }

    private static org.apache.hadoop.fs.Path toHadoopPath(String path) {
        return new org.apache.hadoop.fs.Path(path);
    }
}
