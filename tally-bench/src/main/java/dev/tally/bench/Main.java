package dev.tally.bench;

import dev.tally.bench.data.DataGenerator;
import dev.tally.bench.jobs.JoinedInput;
import dev.tally.bench.jobs.Workload;
import dev.tally.bench.jobs.WorkloadRegistry;
import dev.tally.bench.runner.EngineRunner;
import dev.tally.bench.runner.Processes;
import dev.tally.bench.runner.ResourceLimits;
import dev.tally.bench.runner.RunSpec;
import dev.tally.bench.runner.TallyCommandRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;

/// The benchmark's entry point. Exits with 1 if a run failed or outputs differ, and with 2 for a usage error.
public final class Main {
    private final Options options;
    private final DataGenerator generator;
    private final ResourceLimits limits;

    private Main(Options options) {
        this.options = options;
        generator = new DataGenerator(options.data.toAbsolutePath(), options.seed);
        limits = options.createLimits();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var options = new Options();
        var commandLine = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
        try {
            if (!CommandLine.printHelpIfRequested(commandLine.parseArgs(args))) {
                System.exit(new Main(options).run() ? 0 : 1);
            }
        } catch (CommandLine.ParameterException error) {
            System.err.println("tally-bench: " + error.getMessage());
            System.exit(2);
        }
    }

    private boolean run() throws IOException, InterruptedException {
        List<Workload> jobs = new ArrayList<>();
        for (Workload job : options.resolveWorkloads()) {
            jobs.add(generateJoinedInput(job));
        }
        if (options.list) {
            WorkloadRegistry.getAll().forEach(job -> System.out.println(job.name()));
        } else if (options.generate || options.printCommand) {
            for (Workload job : jobs) {
                System.out.println(
                        options.printCommand ? formatCommandLine(job) : job.name() + "\t" + generateInput(job));
            }
        } else {
            return runBenchmark(jobs);
        }
        return true;
    }

    private boolean runBenchmark(List<Workload> jobs) throws IOException, InterruptedException {
        List<EngineRunner> runners = options.createRunners();
        if (options.via == Options.TallyMode.COMMAND || options.via == Options.TallyMode.HADOOP) {
            // The launcher builds tally on first use, which must not be timed.
            Processes.run(new ProcessBuilder(options.tally.toString(), "--version"));
        }
        var benchmark = new Benchmark(runners, options.runs, limits, generator.directory());
        var table = new ResultTable(
                runners.stream().map(EngineRunner::name).distinct().toList(), options.getOptionalColumns());
        var measurements = new ArrayList<Measurement>();
        System.out.println(table.formatHeader());
        for (Workload job : jobs) {
            Measurement measurement = benchmark.measure(job, generateInput(job));
            measurements.add(measurement);
            System.out.println(table.formatRow(measurement));
            measurement.errors().forEach(error -> System.err.println(job.name() + ": " + error));
        }
        System.out.println(table.formatFooter(measurements));
        if (options.chart != null) {
            Files.writeString(options.chart, SpeedupChart.renderSvg(measurements));
        }
        return measurements.stream()
                .allMatch(measurement -> measurement.errors().isEmpty());
    }

    private Path generateInput(Workload job) throws IOException {
        return generator.generate(job.data(), options.size.getRowCount(job.data(), options.scale));
    }

    private Workload generateJoinedInput(Workload job) throws IOException {
        if (job.joined().isEmpty() || options.list) {
            return job;
        }
        JoinedInput input = job.joined().get();
        long rowCount = input.rowCount().applyAsLong(options.size.getRowCount(job.data(), options.scale));
        return job.withJoin(
                new JoinedInput(input.data(), input.rowCount(), generator.generate(input.data(), rowCount)));
    }

    private String formatCommandLine(Workload job) throws IOException {
        Path scratch = Files.createDirectories(generator.directory().resolve("output"));
        var spec = new RunSpec(job, generateInput(job), job.piped(), scratch, limits);
        String pipePrefix = job.piped() ? "cat " + shellQuote(spec.input().toString()) + " | " : "";
        return pipePrefix
                + new TallyCommandRunner(options.tally)
                        .buildCommand(spec).stream().map(Main::shellQuote).collect(Collectors.joining(" "));
    }

    private static String shellQuote(String arg) {
        return arg.matches("[\\w./,-]+") ? arg : "'" + arg.replace("'", "'\\''") + "'";
    }
}
