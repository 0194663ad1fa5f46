package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The exit status and output of one run of the command.
record CommandResult(int status, String out, String err) {
    static final Path REPOSITORY_ROOT = Path.of("..").toAbsolutePath().normalize();

    /// Runs the command in this JVM, with `input` as its standard input.
    static CommandResult of(String input, String... args) {
        return runOnTerminal(TerminalInfo.NONE, input, args);
    }

    static CommandResult runOnTerminal(TerminalInfo terminal, String input, String... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var io = new StandardIo(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, terminal);
        int status = new CommandRunner(io, new LaunchEnvironment() {}).run(List.of(args));
        return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /// Creates a process builder for `bin/tally`, with the repository root as its working directory.
    static ProcessBuilder createLauncher(String... args) {
        return createProcess(REPOSITORY_ROOT.resolve("bin/tally"), args);
    }

    static ProcessBuilder createProcess(Path program, String... args) {
        List<String> command = new ArrayList<>(List.of(args));
        command.addFirst(program.toString());
        return new ProcessBuilder(command).directory(REPOSITORY_ROOT.toFile());
    }

    /// Runs a process with empty standard input.
    static CommandResult of(ProcessBuilder builder) throws IOException, InterruptedException {
        Path err = Files.createTempFile("tally", ".err");
        try {
            Process process = builder.redirectError(err.toFile()).start();
            process.getOutputStream().close();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new CommandResult(process.waitFor(), out, Files.readString(err));
        } finally {
            Files.delete(err);
        }
    }
}
