package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The user-visible result of a run, ignoring the boundaries between part files.
///
/// @param files the content of each output file, decoded as ISO-8859-1
/// @param summary the [dev.tally.Result], or the error and its hint
record RunResult(Map<String, String> files, String summary) {
    /// Runs `job` with its output in the new local directory `target`.
    static RunResult of(JobScenario job, Engine engine, String samples, Path target) throws IOException {
        Files.createDirectories(target);
        return of(job, engine, samples, target.toString(), () -> target);
    }

    /// @param downloader returns a local copy of `target` after the job has finished
    static RunResult of(JobScenario scenario, Engine engine, String samples, String target, OutputDownloader downloader)
            throws IOException {
        Job.Builder builder = scenario.options()
                .apply(Job.builder().input(samples + "/" + scenario.input()))
                .report(target + "/report.json");
        if (scenario.writesRejects()) {
            builder.rejects(target + "/rejects.csv");
        }
        Job job = builder.build();
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        Map<String, String> files = new TreeMap<>();
        String summary;
        try {
            summary = engine.run(
                            job,
                            scenario.output().isEmpty()
                                    ? Output.stream(stream)
                                    : Output.path(target + "/" + scenario.output()))
                    .toString();
            files.put("-", stream.toString(ISO_8859_1));
        } catch (DataException e) {
            summary = e + "\n" + e.hint();
        }
        Path directory = downloader.download();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted().toList()) {
                String name = directory.relativize(path).toString();
                files.merge(
                        job.writing().part() == null ? name.replaceAll("part-r-\\d+", "parts") : name,
                        Files.isDirectory(path) ? "a directory" : Files.readString(path, ISO_8859_1),
                        String::concat);
            }
        }
        return new RunResult(files, summary);
    }

    interface OutputDownloader {
        Path download() throws IOException;
    }
}
