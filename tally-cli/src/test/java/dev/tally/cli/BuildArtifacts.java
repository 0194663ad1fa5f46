package dev.tally.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The artifacts that `mvn package` builds.
final class BuildArtifacts {
    private static final Path TARGET_DIRECTORY = Path.of("target").toAbsolutePath();

    private BuildArtifacts() {}

    static String getBaseName() throws IOException {
        return "tally-" + Help.readVersion();
    }

    static Path getArchivePath() throws IOException {
        return TARGET_DIRECTORY.resolve(getBaseName() + ".tar.gz");
    }

    /// Creates the JVM process that the `hadoop jar` script would start.
    static ProcessBuilder createHadoopJarProcess(String... args) throws IOException {
        ProcessBuilder java = CommandResult.createProcess(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                listHadoopClassPath(),
                "org.apache.hadoop.util.RunJar",
                TARGET_DIRECTORY.resolve(getBaseName() + "-hadoop.jar").toString());
        java.command().addAll(List.of(args));
        return java;
    }

    /// A Hadoop installation has no ORC.
    private static String listHadoopClassPath() throws IOException {
        try (Stream<Path> jars = Files.list(TARGET_DIRECTORY.resolve("lib/hadoop"))) {
            return jars.filter(jar -> !jar.getFileName().toString().startsWith("orc-"))
                    .map(Path::toString)
                    .collect(Collectors.joining(":"));
        }
    }
}
