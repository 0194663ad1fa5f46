package dev.tally.hadoop.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.CancelledException;
import dev.tally.InvalidJobException;
import dev.tally.RunException;
import dev.tally.filesystem.StagingDirectory;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/// Provides the Java runtime of containers. Nodes often have an older version, so by default a runtime image is built
/// from this JDK and uploaded.
final class TaskRuntimeProvisioner {
    /// A Java home on the nodes, or the Java home's directory within [#ARCHIVE_PROPERTY].
    static final String HOME_PROPERTY = "tally.java.home";
    /// A runtime archive to upload instead of an image of this JDK.
    static final String ARCHIVE_PROPERTY = "tally.java.archive";

    private static final String SYMLINK_NAME = "tally-java";
    /// The modules that the application master and tasks use, including all charsets and locales. Hardwood needs JFR.
    private static final String MODULES = "java.se,jdk.unsupported,jdk.charsets,jdk.localedata,jdk.management,jdk.net,"
            + "jdk.naming.dns,jdk.security.auth,jdk.security.jgss,jdk.httpserver,jdk.zipfs,jdk.jfr";
    private static final String RUNTIME_HINT =
            "Name a Java 25 on the nodes with -D " + HOME_PROPERTY + "=DIR, or an archive of one for their\n"
                    + "system with -D " + ARCHIVE_PROPERTY + "=FILE -D " + HOME_PROPERTY + "=DIR_IN_IT.";
    private static final Pattern PLATFORM_MISMATCH = Pattern.compile("Exec format error|cannot execute|GLIBC_");

    private static final Pattern OLD_RUNTIME =
            Pattern.compile("UnsupportedClassVersionError|Unrecognized option: --(sun-misc|enable-native)");

    private TaskRuntimeProvisioner() {}

    static void provisionRuntime(
            ArtifactCache artifactCache, StorageResolver storageResolver, Path tempDir, Configuration job)
            throws IOException {
        String javaHome = job.getTrimmed(HOME_PROPERTY, "");
        String archive = job.getTrimmed(ARCHIVE_PROPERTY, "");
        if (javaHome.isEmpty() || !archive.isEmpty()) {
            URI runtime = archive.isEmpty()
                    ? artifactCache.uploadIfAbsent(
                            "java.zip",
                            (describeCurrentRuntime() + MODULES).getBytes(UTF_8),
                            out -> writeRuntimeArchive(tempDir, out))
                    : uploadArchive(
                            artifactCache, storageResolver.resolve(archive).toCanonicalPath());
            org.apache.hadoop.mapreduce.Job.addCacheArchive(URI.create(runtime + "#" + SYMLINK_NAME), job);
            javaHome = "./" + SYMLINK_NAME + (javaHome.isEmpty() ? "" : "/" + javaHome);
        }
        ContainerEnvironment.setVariable(job, "JAVA_HOME", javaHome);
        // The JVM decodes local file names with the locale's charset.
        ContainerEnvironment.setDefault(job, "LC_ALL", "C.UTF-8");
    }

    private static URI uploadArchive(ArtifactCache artifactCache, StoragePath archive) throws IOException {
        if (archive.getStatus() == null) {
            throw new InvalidJobException(ARCHIVE_PROPERTY + " names " + archive.path() + ", which does not exist");
        }
        if (!archive.isLocal()) {
            return ClusterSession.toHadoopPath(archive).toUri();
        }
        Path file = Path.of(archive.path());
        String fingerprint = file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file);
        return artifactCache.uploadIfAbsent(
                archive.getFileName(), fingerprint.getBytes(UTF_8), out -> Files.copy(file, out));
    }

    private static String describeCurrentRuntime() {
        return System.getProperty("java.vendor") + " Java " + Runtime.version() + " for "
                + System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    }

    private static void writeRuntimeArchive(Path tempDir, OutputStream out) throws IOException {
        try (StagingDirectory staging = new StagingDirectory(
                StorageResolver.resolveLocal(tempDir.toString()).toCanonicalPath())) {
            Path image = Path.of(staging.resolve("java").path());
            runJlink(image, Path.of(staging.resolve("log").path()));
            // These CDS archives are for heap configurations that containers do not use.
            try (DirectoryStream<Path> unusedArchives =
                    Files.newDirectoryStream(image.resolve("lib/server"), "classes_*.jsa")) {
                for (Path file : unusedArchives) {
                    Files.delete(file);
                }
            }
            ZipArchiver.zipDirectory(image, out);
        }
    }

    /// Runs jlink in a subprocess, because it prints to standard output and uses much memory.
    private static void runJlink(Path image, Path log) throws IOException {
        String messagePrefix = "cannot make the tasks' Java runtime: ";
        Process process;
        try {
            String jlink =
                    Path.of(System.getProperty("java.home"), "bin", "jlink").toString();
            process = new ProcessBuilder(
                            jlink,
                            "--add-modules",
                            MODULES,
                            "--no-header-files",
                            "--no-man-pages",
                            "--generate-cds-archive",
                            "--output",
                            image.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new RunException(messagePrefix + "this Java has no jlink", RUNTIME_HINT, e);
        }
        try {
            if (process.waitFor() != 0) {
                throw new RunException(
                        messagePrefix
                                + Files.readString(log).lines().findFirst().orElse(""),
                        RUNTIME_HINT);
            }
        } catch (InterruptedException e) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }

    /// Returns an error if the container's `diagnostics` indicate a problem with its Java runtime or Hadoop version.
    static Optional<RunException> diagnoseFailure(String diagnostics, Configuration job) {
        Optional<String> versionError = diagnostics
                .lines()
                .filter(line -> line.startsWith(ContainerAgent.UNSUPPORTED_VERSION_PREFIX))
                .findFirst();
        if (versionError.isPresent()) {
            return Optional.of(new RunException(
                    versionError.get(), "Use --engine local, which reads and writes this cluster's hdfs:// paths."));
        }
        String configuredRuntime = Stream.of(HOME_PROPERTY, ARCHIVE_PROPERTY)
                .map(property -> job.getTrimmed(property, ""))
                .filter(path -> !path.isEmpty())
                .collect(Collectors.joining(" in "));
        String runtimeDescription = configuredRuntime.isEmpty() ? describeCurrentRuntime() : configuredRuntime;
        if (PLATFORM_MISMATCH.matcher(diagnostics).find()) {
            return Optional.of(new RunException(
                    "the nodes' processor or system does not match the tasks' Java, which is " + runtimeDescription,
                    RUNTIME_HINT));
        }
        if (diagnostics.contains("bin/java: No such file")) {
            return Optional.of(new RunException(
                    "the nodes found no Java that they can run in " + runtimeDescription, RUNTIME_HINT));
        }
        return OLD_RUNTIME.matcher(diagnostics).find()
                ? Optional.of(new RunException(
                        "the tasks' Java, which is " + runtimeDescription + ", is older than Java 25", RUNTIME_HINT))
                : Optional.empty();
    }
}
