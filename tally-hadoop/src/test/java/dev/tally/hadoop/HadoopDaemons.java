package dev.tally.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.hadoop.conf.Configuration;

/// Hadoop's servers on loopback. Each has its own process, and its own directory for configuration, data and logs.
final class HadoopDaemons implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final String NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode";
    static final String DATA_NODE = "org.apache.hadoop.hdfs.server.datanode.DataNode";
    static final String RESOURCE_MANAGER = "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager";
    static final String NODE_MANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager";
    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(5);

    /// The site configuration of the servers that start later, and of clients.
    final Map<String, String> siteProperties = new TreeMap<>();

    private final Path directory;
    private final String jars =
            Files.readString(Path.of("target/cluster.classpath")).strip();
    private final List<String> jvmFlags = new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    private final Map<String, Process> processes = new ConcurrentHashMap<>();

    private final Iterator<Integer> freePorts = findFreePorts(24).iterator();

    /// @param extraFlags for the JVMs of servers and containers
    HadoopDaemons(Path directory, List<String> extraFlags) throws IOException {
        this.directory = directory;
        jvmFlags.addAll(extraFlags);
        siteProperties.put("mapreduce.admin.map.child.java.opts", String.join(" ", jvmFlags));
        siteProperties.put("mapreduce.admin.reduce.child.java.opts", String.join(" ", jvmFlags));
        jvmFlags.add(createAgentFlag(LoopbackAgent.class, directory) + "="
                + ProcessHandle.current().pid());
        siteProperties.put("yarn.app.mapreduce.am.admin-command-opts", String.join(" ", jvmFlags));
        for (String service : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
            siteProperties.put("yarn.resourcemanager." + service + "address", allocateAddress());
        }
        for (String address : List.of(
                "dfs.namenode.http-address",
                "dfs.datanode.address",
                "dfs.datanode.http.address",
                "dfs.datanode.ipc.address",
                "yarn.nodemanager.address",
                "yarn.nodemanager.webapp.address",
                "mapreduce.jobhistory.webapp.address")) {
            siteProperties.put(address, HOST + ":0");
        }
        for (String host :
                List.of("dfs.datanode.hostname", "yarn.resourcemanager.hostname", "yarn.nodemanager.hostname")) {
            siteProperties.put(host, HOST);
        }
        for (String options : List.of(
                "mapreduce.map.java.opts", "mapreduce.reduce.java.opts", "yarn.app.mapreduce.am.command-opts")) {
            siteProperties.put(options, "-Xmx400m -XX:TieredStopAtLevel=1");
        }
        // As on many clusters, no history server listens at the configured address.
        siteProperties.put("mapreduce.jobhistory.address", allocateAddress());
        siteProperties.put("mapreduce.application.classpath", jars.replace(File.pathSeparatorChar, ','));
        addProperties("""
                dfs.namenode.fs-limits.min-block-size=512
                dfs.namenode.safemode.extension=0
                yarn.nodemanager.aux-services=mapreduce_shuffle
                yarn.nodemanager.vmem-check-enabled=false
                yarn.nodemanager.pmem-check-enabled=false
                yarn.nodemanager.disk-health-checker.enable=false
                yarn.resourcemanager.nodemanagers.heartbeat-interval-ms=100
                yarn.scheduler.capacity.root.queues=default
                yarn.scheduler.capacity.root.default.capacity=100
                yarn.scheduler.capacity.maximum-am-resource-percent=0.6
                yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=100
                mapreduce.framework.name=yarn
                """);
    }

    /// Adds lines of `NAME=VALUE` to the site configuration.
    void addProperties(String lines) {
        lines.lines().map(line -> line.split("=", 2)).forEach(pair -> siteProperties.put(pair[0], pair[1]));
    }

    int allocatePort() {
        return freePorts.next();
    }

    String allocateAddress() {
        return HOST + ":" + allocatePort();
    }

    /// The ports are below the ephemeral range, so no other socket is assigned one before its server binds it.
    static List<Integer> findFreePorts(int count) {
        return ThreadLocalRandom.current()
                .ints(10_000, 16_000)
                .distinct()
                .filter(HadoopDaemons::isFree)
                .limit(count)
                .boxed()
                .toList();
    }

    private static boolean isFree(int port) {
        try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    Configuration createConfiguration() {
        Configuration configuration = new Configuration();
        siteProperties.forEach(configuration::set);
        return configuration;
    }

    /// Writes a jar with the single class `agent`, and returns the JVM flag that loads it.
    static String createAgentFlag(Class<?> agent, Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", agent.getName());
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = directory.resolve(agent.getSimpleName() + ".jar");
        String name = agent.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream in = agent.getResourceAsStream("/" + name)) {
            out.putNextEntry(new ZipEntry(name));
            in.transferTo(out);
        }
        return "-javaagent:" + jar;
    }

    Path getDataDirectory(String name) {
        return directory.resolve(name).resolve("data");
    }

    Path getLogFile(String name) {
        return directory.resolve(name + ".log");
    }

    void formatNameNode(String name, Map<String, String> overrides) throws IOException, InterruptedException {
        startDaemon(name, overrides, NAME_NODE, "-format", "-nonInteractive", "-clusterid", "test");
        assertThat(processes.remove(name).waitFor())
                .as("the exit status in " + getLogFile(name))
                .isZero();
    }

    void startNodeManager(String name, int megabytes) throws IOException {
        startDaemon(
                name,
                Map.of(
                        "yarn.nodemanager.localizer.address", allocateAddress(),
                        "mapreduce.shuffle.port", Integer.toString(allocatePort()),
                        "yarn.nodemanager.resource.memory-mb", Integer.toString(megabytes)),
                NODE_MANAGER);
    }

    void startDaemon(String name, Map<String, String> overrides, String mainClass, String... args) throws IOException {
        Path home = directory.resolve(name);
        Configuration configuration = new Configuration(false);
        siteProperties.forEach(configuration::set);
        configuration.set("hadoop.tmp.dir", getDataDirectory(name).toString());
        configuration.set(
                "yarn.node-attribute.fs-store.root-dir",
                home.resolve("attributes").toUri().toString());
        configuration.set(
                "yarn.nodemanager.log-dirs", home.resolve("containers").toString());
        overrides.forEach(configuration::set);
        Path conf = Files.createDirectories(home.resolve("conf"));
        for (String file : List.of("core-site", "hdfs-site", "yarn-site", "mapred-site", "capacity-scheduler")) {
            try (OutputStream out = Files.newOutputStream(conf.resolve(file + ".xml"))) {
                configuration.writeXml(out);
            }
        }
        Files.writeString(conf.resolve("log4j.properties"), """
                log4j.rootLogger=WARN,console
                log4j.appender.console=org.apache.log4j.ConsoleAppender
                log4j.appender.console.layout=org.apache.log4j.SimpleLayout
                """);
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx512m"));
        command.addAll(jvmFlags);
        command.addAll(List.of("-Djava.io.tmpdir=" + home, "-cp", conf + File.pathSeparator + jars, mainClass));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(getLogFile(name).toFile());
        // The nodes have no Java installed, so a container starts only if its job provides a runtime.
        builder.environment().put("JAVA_HOME", directory.resolve("no-java").toString());
        processes.put(name, builder.start());
    }

    /// Polls `isReady`, for which an `IOException` means false. Fails if a server exits first.
    void waitUntil(Callable<Boolean> isReady) throws Exception {
        Instant deadline = Instant.now().plus(STARTUP_TIMEOUT);
        for (IOException lastError = null; ; Thread.sleep(200)) {
            try {
                if (isReady.call()) {
                    return;
                }
            } catch (IOException e) {
                lastError = e;
            }
            processes.forEach((name, process) -> assertThat(process.isAlive())
                    .as("whether %s runs; see %s", name, getLogFile(name))
                    .isTrue());
            assertThat(Instant.now())
                    .as("the start-up, logged in %s, after %s", directory, lastError)
                    .isBefore(deadline);
        }
    }

    /// Returns the container JVMs of the NodeManager `name` whose command line contains `text`.
    List<ProcessHandle> findContainers(String name, String text) {
        return Stream.ofNullable(processes.get(name))
                .flatMap(Process::descendants)
                .filter(process -> process.info().command().orElse("").endsWith("/java")
                        && process.info().commandLine().orElse("").contains(text))
                .toList();
    }

    /// Kills a server and its containers without a shutdown.
    void killDaemon(String name) {
        Process process = processes.remove(name);
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public void close() {
        processes.keySet().forEach(this::killDaemon);
    }
}
