package dev.tally.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs the manual's examples and checks their output. A `console` block contains commands and their output, and a
/// `java` block with a `main` method is followed by its output.
@Timeout(120)
class ManualIT {
    private static final Pattern CONSOLE = Pattern.compile("(?ms)^```console\n(.*?)^```$");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\n)*.*\n)");
    private static final Pattern PROGRAM =
            Pattern.compile("(?m)^```java\n([^`]*void main[^`]*)```\n\n```text\n([^`]*)```");

    @TempDir
    Path tempDirectory;

    private static List<MatchResult> findMatches(Pattern pattern, String... pages) throws IOException {
        List<MatchResult> matches = new ArrayList<>();
        for (String page : pages) {
            matches.addAll(pattern.matcher(Files.readString(CommandResult.REPOSITORY_ROOT.resolve(page)))
                    .results()
                    .toList());
        }
        return matches;
    }

    static Stream<String> listSessions() throws IOException {
        return findMatches(
                        CONSOLE,
                        "README.md",
                        "docs/recipes.md",
                        "docs/options.md",
                        "docs/reports.md",
                        "docs/expressions.md",
                        "docs/output.md")
                .stream()
                .map(block -> block.group(1));
    }

    @BeforeEach
    void createCheckoutSymlinks() throws IOException {
        for (String name : List.of("bin", "examples")) {
            Files.createSymbolicLink(tempDirectory.resolve(name), CommandResult.REPOSITORY_ROOT.resolve(name));
        }
    }

    /// JUnit logs a warning for each symlink that points outside the temporary directory.
    @AfterEach
    void deleteSymlinks() throws IOException {
        Files.delete(tempDirectory.resolve("bin"));
        Files.delete(tempDirectory.resolve("examples"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listSessions")
    void consoleExamplePrintsDocumentedOutput(String session) throws Exception {
        String script = COMMAND.matcher(session)
                .results()
                .map(command -> command.group(1))
                .collect(joining());
        ProcessBuilder shell =
                CommandResult.createProcess(Path.of("bash"), "-c", script).directory(tempDirectory.toFile());
        shell.environment().merge("PATH", CommandResult.REPOSITORY_ROOT + "/bin:", (path, bin) -> bin + path);
        shell.environment().put("TALLY_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dtally.terminal=out -Dtally.columns=100");
        shell.environment().put("NO_COLOR", "1");
        assertThat(CommandResult.of(shell.redirectErrorStream(true)).out())
                .as(script)
                .isEqualTo(COMMAND.matcher(session).replaceAll(""));
    }

    static List<MatchResult> listPrograms() throws IOException {
        return findMatches(PROGRAM, "README.md", "docs/api.md");
    }

    /// Runs on the module path, so that the examples can use only the exported API.
    @ParameterizedTest(name = "{index}")
    @MethodSource("listPrograms")
    void javaExamplePrintsDocumentedOutput(MatchResult example) throws Exception {
        Files.writeString(tempDirectory.resolve("Example.java"), example.group(1));
        ProcessBuilder java = CommandResult.createProcess(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "--module-path=" + Path.of("target/lib").toAbsolutePath(),
                "--add-modules=dev.tally",
                "Example.java");
        assertThat(CommandResult.of(java.directory(tempDirectory.toFile())))
                .isEqualTo(new CommandResult(0, example.group(2), ""));
    }

    @Test
    void documentedLibraryVersionsMatchThePom() throws IOException {
        String pom = Files.readString(CommandResult.REPOSITORY_ROOT.resolve("pom.xml"));
        assertThat(findMatches(Pattern.compile("`[\\w.:-]+:(\\d[^`]*)`"), "docs/formats.md"))
                .isNotEmpty()
                .allSatisfy(coordinates -> assertThat(pom).contains("version>" + coordinates.group(1) + "<"));
    }

    @Test
    void everyOptionIsDocumented() throws IOException {
        String page = Files.readString(CommandResult.REPOSITORY_ROOT.resolve("docs/options.md"));
        assertThat(Option.values())
                .allSatisfy(option -> assertThat(page).containsPattern("`" + option.longName + "[` ]"));
    }
}
