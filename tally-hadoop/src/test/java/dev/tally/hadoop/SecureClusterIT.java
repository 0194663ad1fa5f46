package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Input;
import dev.tally.Job;
import dev.tally.JoinType;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.RunException;
import dev.tally.Settings;
import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/// Runs jobs on a [SecureCluster], with the local engine as the oracle. The tests that destroy servers run last.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(900)
class SecureClusterIT {
    private static final Map<String, String> SEVERAL_TASKS =
            Map.of("mapreduce.job.reduces", "2", "mapreduce.input.fileinputformat.split.maxsize", "3500");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path clusterDirectory;

    private static SecureCluster cluster;
    private static UserGroupInformation alice;

    @TempDir
    Path tempDirectory;

    private final RecordingListener listener = new RecordingListener();
    private final String outputDirectory = cluster.secondFileSystem + "/" + UUID.randomUUID();
    private static final String SAMPLES = SecureCluster.DEFAULT_FILE_SYSTEM + "/samples";

    @BeforeAll
    static void startCluster() throws Exception {
        cluster = new SecureCluster(clusterDirectory);
        alice = cluster.logIn("alice");
        SampleInputs.writeAll(clusterDirectory.resolve("samples"));
        StorageResolver.resolveLocal(clusterDirectory + "/samples/odd").delete();
        runAs(alice, () -> {
            cluster.getFileSystem(SAMPLES)
                    .copyFromLocalFile(toHadoopPath("file://" + clusterDirectory + "/samples"), toHadoopPath(SAMPLES));
            return true;
        });
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    /// Each job needs new tokens for the second file system, because YARN cancels those of the one before.
    @Test
    void joinGroupWindowAndRankMatchLocalEngine() throws Exception {
        JobScenario scenario = new JobScenario(
                "plans",
                "sales.tsv",
                "out/",
                job -> job.join(SAMPLES + "/titled.tsv")
                        .as("other")
                        .on("day")
                        .by("salesman, day")
                        .agg("median(other.amount) as middle")
                        .qualify("row_number() over (partition by salesman order by day) > 1")
                        .sort("middle desc")
                        .rank());
        assertMatchesLocalEngine(
                alice, scenario, Map.of("mapreduce.job.reduces", "2", "tally.broadcast.bytes", "0"), listener);
        assertThat(listener.phases).contains("reading", "joining", "grouping", "sorting", "ranking");
    }

    @Test
    void speculativeAttemptReplacesSuspendedMapper() throws Exception {
        JobScenario scenario = new JobScenario(
                "map-side join",
                "sales.tsv",
                "out/",
                job -> job.join(JoinType.SEMI, new Input.PathInput(SAMPLES + "/titled.tsv"))
                        .on("day, salesman")
                        .counter("salesman"));
        runWithFault(
                "_m_000000_0",
                Map.of("tally.client.bytes", "1m"),
                scenario,
                (_, mapper) -> assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + mapper.pid())
                                .start()
                                .waitFor())
                        .isZero());
        assertThat(readLastJobHistory()).contains("Speculation");
    }

    @Test
    void proxyUserOwnsJobAndOutput() throws Exception {
        UserGroupInformation bob = UserGroupInformation.createProxyUser("bob", cluster.logIn("scheduler"));
        assertMatchesLocalEngine(bob, JobScenario.REFERENCE_JOBS.get(1), Map.of(), listener);
        assertThat(runAs(
                        bob,
                        () -> cluster.getFileSystem(outputDirectory)
                                .getFileStatus(toHadoopPath(outputDirectory + "/out/part-r-00000"))
                                .getOwner()))
                .isEqualTo("bob");
    }

    @Test
    void missingTicketErrorNamesKinit() {
        assertThatThrownBy(() -> runCount(UserGroupInformation.createRemoteUser("alice"), Map.of()))
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll("cannot log in to hdfs://", "Kerberos ticket of alice", "kinit");
    }

    @Test
    void expiredTicketErrorNamesKinit() throws Exception {
        KerberosTicket valid = runAs(
                alice,
                () -> Subject.current().getPrivateCredentials(KerberosTicket.class).stream()
                        .filter(ticket -> ticket.getServer().getName().startsWith("krbtgt/"))
                        .findFirst()
                        .orElseThrow());
        Date past = new Date(0);
        KerberosTicket expired = new KerberosTicket(
                valid.getEncoded(),
                valid.getClient(),
                valid.getServer(),
                valid.getSessionKey().getEncoded(),
                valid.getSessionKeyType(),
                null,
                past,
                past,
                past,
                null,
                null);
        Set<KerberosPrincipal> principals = Set.of(valid.getClient());
        UserGroupInformation user =
                UserGroupInformation.getUGIFromSubject(new Subject(false, principals, Set.of(), Set.of(expired)));
        assertThatThrownBy(() -> runCount(user, Map.of()))
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll("Kerberos ticket of alice", "expired", "kinit");
    }

    @Test
    void applicationMasterFailureShowsCauseFromItsLog() {
        Map<String, String> properties = Map.of(
                "yarn.app.mapreduce.am.job.speculator.class", "com.example.MissingSpeculator",
                "mapreduce.job.ubertask.enable", "false",
                "mapreduce.am.max-attempts", "1");
        assertThatThrownBy(() -> runCount(alice, properties))
                .hasMessageContaining("com.example.MissingSpeculator")
                .isInstanceOfSatisfying(
                        RunException.class, error -> assertThat(error.hint()).contains("AM Container", "yarn logs"));
    }

    @Test
    void taskLaunchFailureShowsItsStandardError() {
        assertThatThrownBy(() -> runCount(
                        alice,
                        Map.of("mapreduce.map.java.opts", "-Xmx400m -Xms800m", "mapreduce.map.maxattempts", "1")))
                .hasMessageContaining("Initial heap size set to a larger value");
    }

    @Test
    void failedUberJobIsRetried() throws Exception {
        var input = toHadoopPath(SAMPLES + "/pairs.tsv");
        var hidden = input.suffix(".hidden");
        FileSystem hdfs = runAs(alice, () -> cluster.getFileSystem(SAMPLES));
        List<String> messages = new ArrayList<>();
        assertMatchesLocalEngine(alice, JobScenario.REFERENCE_JOBS.get(1), Map.of(), new Listener() {
            @Override
            public void status(String message) {
                messages.add(message);
                try {
                    var _ = messages.size() == 1
                            ? hdfs.rename(input, hidden)
                            : message.startsWith("retrying") && hdfs.rename(hidden, input);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
        assertThat(messages.get(1)).startsWith("retrying").contains("pairs.tsv");
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void nameNodeFailoverDoesNotChangeResult() throws Exception {
        JobScenario scenario = new JobScenario("gzip", "sales.tsv.gz", "out/", job -> job.sort("amount desc"));
        runWithFault("_r_000000_", Map.of(), scenario, (_, _) -> cluster.failOver());
        assertThat(listener.getJobSummaries()).hasSize(2);
    }

    /// The lost node has the application master, blocks of every file, and usually map output.
    @Test
    @Order(Order.DEFAULT + 2)
    void nodeLossDoesNotChangeResultOrCounters() throws Exception {
        runWithFault(
                "_r_000000_",
                Map.of(),
                JobScenario.REFERENCE_JOBS.getLast(),
                (reducerNode, _) -> cluster.destroyNode(SecureCluster.NODES.stream()
                        .filter(node -> !cluster.daemons
                                .findContainers(node, "MRAppMaster")
                                .isEmpty())
                        .findFirst()
                        .orElse(reducerNode)));
    }

    private interface Fault {
        void inject(String node, ProcessHandle container) throws Exception;
    }

    /// Injects `fault` as soon as the JVM of an attempt whose id contains `attemptId` has started.
    private void runWithFault(String attemptId, Map<String, String> extraProperties, JobScenario scenario, Fault fault)
            throws Exception {
        AtomicBoolean isFinished = new AtomicBoolean();
        FutureTask<Boolean> injection = new FutureTask<>(() -> {
            for (; !isFinished.get(); Thread.sleep(100)) {
                for (String node : SecureCluster.NODES) {
                    for (ProcessHandle container : cluster.daemons.findContainers(node, attemptId)) {
                        fault.inject(node, container);
                        return true;
                    }
                }
            }
            return false;
        });
        Thread.ofPlatform().daemon().start(injection);
        Map<String, String> properties = new HashMap<>(SEVERAL_TASKS);
        properties.putAll(extraProperties);
        properties.put("mapreduce.job.ubertask.enable", "false");
        try {
            assertMatchesLocalEngine(alice, scenario, properties, listener);
        } finally {
            isFinished.set(true);
        }
        assertThat(injection.get())
                .as("whether the fault was injected during the job")
                .isTrue();
    }

    private String readLastJobHistory() throws Exception {
        String jobId = listener.messages.stream()
                .filter(message -> message.contains(" ran "))
                .toList()
                .getLast()
                .split(" ", 2)[0];
        return cluster.runAsSuperuser(() -> {
            FileSystem hdfs = cluster.getFileSystem(SAMPLES);
            for (RemoteIterator<LocatedFileStatus> files = hdfs.listFiles(toHadoopPath("/staging/history"), true); ; ) {
                var file = files.next().getPath();
                if (file.getName().matches(jobId + ".*\\.jhist")) {
                    try (InputStream in = hdfs.open(file)) {
                        return new String(in.readAllBytes(), UTF_8);
                    }
                }
            }
        });
    }

    private void assertMatchesLocalEngine(
            UserGroupInformation user, JobScenario scenario, Map<String, String> properties, Listener jobListener)
            throws Exception {
        runAs(user, () -> {
            RunResult expected = RunResult.of(
                    scenario, Engine.local(createSettings(Map.of())), SAMPLES, tempDirectory.resolve("local"));
            Engine engine = HadoopEngine.create(createSettings(properties).withListener(jobListener));
            return assertThat(RunResult.of(scenario, engine, SAMPLES, outputDirectory, this::downloadOutput))
                    .isEqualTo(expected);
        });
    }

    private Path downloadOutput() throws IOException {
        cluster.getFileSystem(outputDirectory)
                .copyToLocalFile(false, toHadoopPath(outputDirectory), toHadoopPath(tempDirectory + "/fetched"), true);
        return tempDirectory.resolve("fetched");
    }

    private static void runCount(UserGroupInformation user, Map<String, String> properties) throws Exception {
        runAs(
                user,
                () -> HadoopEngine.create(createSettings(properties))
                        .run(
                                Job.builder()
                                        .input(SAMPLES + "/sales.tsv")
                                        .agg("count(*)")
                                        .build(),
                                Output.rows(_ -> {})));
    }

    private static <T> T runAs(UserGroupInformation user, Callable<T> action) throws Exception {
        return user.doAs((PrivilegedExceptionAction<T>) action::call);
    }

    private static Settings createSettings(Map<String, String> properties) {
        Map<String, String> merged = new HashMap<>(cluster.daemons.siteProperties);
        merged.put("tally.java.home", System.getProperty("java.home"));
        merged.putAll(properties);
        return Settings.defaults().withHadoop(merged);
    }

    private static org.apache.hadoop.fs.Path toHadoopPath(String path) {
        return new org.apache.hadoop.fs.Path(path);
    }
}
