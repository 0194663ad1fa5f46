package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.InvalidJobException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Checks that any command line is parsed or rejected with a message, that a job file and the canonical arguments give
/// the same options, and that its job ends with a documented status. Each line of the input is an argument.
public final class CommandLineFuzzer {
    private static final String ROWS = "n,t,d\n1.5,张三,2015-05-03\n-2,\"a b\",2015-05-04T10:00:00+08:00\n,,NA\n";

    /// The only path that a job may read. The fuzzer writes it as `FILE`.
    private static final Path INPUT_FILE = createTempFile(ROWS);

    private static final Path JOB_FILE = createTempFile("");

    private CommandLineFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        // Without an at sign, no argument names a job file.
        String text = new String(input, UTF_8).replace('@', '_').replace("FILE", INPUT_FILE.toString());
        List<String> args = List.of(text.split("\n"));
        Files.writeString(JOB_FILE, text);
        parseOrGetError(List.of("@" + JOB_FILE));

        Object parsed = parseOrGetError(args);
        Files.writeString(
                JOB_FILE,
                args.stream().map(arg -> "'" + arg.replace("'", "'\\''") + "'").collect(Collectors.joining("\n")));
        assertThat(parseOrGetError(List.of("@" + JOB_FILE))).isEqualTo(parsed);
        if (parsed instanceof CommandLine commandLine) {
            assertThat(parseOrGetError(formatCanonically(commandLine))).isEqualTo(commandLine);
            if (isConfined(commandLine)) {
                CommandResult result = CommandResult.of(ROWS, args.toArray(new String[0]));
                assertThat(result.status()).isBetween(0, 2);
                assertThat(result.status() == 0 || result.err().startsWith("tally: "))
                        .isTrue();
                assertThat(result.err()).doesNotContain("\033");
            }
        }
    }

    private static Object parseOrGetError(List<String> args) {
        try {
            return CommandLineParser.parse(args, new LaunchEnvironment() {});
        } catch (InvalidJobException e) {
            return e.getMessage();
        }
    }

    /// Formats each option with its long name, with an attached value.
    private static List<String> formatCanonically(CommandLine commandLine) {
        List<String> args = new ArrayList<>();
        for (ParsedOption parsed : commandLine.options()) {
            boolean hasText = parsed.option().takesValue() && parsed.nestedJob() == null;
            args.add(parsed.option().longName + (hasText ? "=" + parsed.value() : ""));
            addNestedJob(parsed.nestedJob(), args);
        }
        boolean hasEndedOptions = false;
        for (Operand operand : commandLine.inputs()) {
            if (operand.nestedJob() != null) {
                addNestedJob(operand.nestedJob(), args);
                continue;
            }
            if (!hasEndedOptions && operand.path().matches("(?s)-.+|\\[|]")) {
                hasEndedOptions = args.add("--");
            }
            args.add(operand.path());
        }
        return args;
    }

    private static void addNestedJob(CommandLine nestedJob, List<String> args) {
        if (nestedJob != null) {
            args.add("[");
            args.addAll(formatCanonically(nestedJob));
            args.add("]");
        }
    }

    /// Returns whether the job runs locally, and touches only the standard streams and [#INPUT_FILE].
    private static boolean isConfined(CommandLine commandLine) {
        return commandLine.inputs().stream().allMatch(operand -> isConfined(operand.path(), operand.nestedJob()))
                && commandLine.options().stream()
                        .allMatch(parsed -> parsed.option().takesInput()
                                ? isConfined(parsed.value(), parsed.nestedJob())
                                : !parsed.option().takesPath() && parsed.option() != Option.ENGINE);
    }

    private static boolean isConfined(String path, CommandLine nestedJob) {
        return nestedJob != null ? isConfined(nestedJob) : path.equals("-") || path.equals(INPUT_FILE.toString());
    }

    private static Path createTempFile(String text) {
        try {
            Path file = Files.createTempFile("fuzz", ".csv");
            file.toFile().deleteOnExit();
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
