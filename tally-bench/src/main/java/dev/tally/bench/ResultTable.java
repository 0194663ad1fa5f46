package dev.tally.bench;

import dev.tally.bench.runner.EngineRunner;
import dev.tally.bench.runner.RunResult;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Formats the results as a Markdown table, one line at a time.
final class ResultTable {
    private static final String NO_VALUE = "–";

    /// The columns that only some options enable.
    enum OptionalColumn {
        SCAN,
        PEAK_MEMORY,
        SHUFFLE
    }

    private final SequencedMap<String, Function<Measurement, String>> columns = new LinkedHashMap<>();

    ResultTable(List<String> engineNames, Set<OptionalColumn> optionalColumns) {
        columns.put("Input (MB)", row -> formatMegabytes(row.inputBytes()));
        engineNames.forEach(name -> addColumn(name + " (s)", name, result -> formatDecimal(result.seconds(), 3)));
        if (optionalColumns.contains(OptionalColumn.SCAN)) {
            columns.put("scan (s)", row -> formatDecimal(row.scanSeconds(), 3));
        }
        if (optionalColumns.contains(OptionalColumn.PEAK_MEMORY)) {
            addColumn(
                    "tally peak (MiB)",
                    EngineRunner.TALLY,
                    result -> formatDecimal(result.peakMemoryBytes() / 0x1p20, 0));
        }
        if (optionalColumns.contains(OptionalColumn.SHUFFLE)) {
            engineNames.forEach(name ->
                    addColumn(name + " shuffle (bytes)", name, result -> Long.toString(result.shuffledBytes())));
        }
        columns.put(
                "Answers",
                row -> !row.errors().isEmpty() ? "ERROR" : row.bestResults().size() > 1 ? "agree" : "unchecked");
        columns.put("Times as fast", row -> formatSpeedup(row.computeSpeedup()));
    }

    String formatHeader() {
        return formatLine("Job", columns.keySet().stream()) + "\n|---|" + "---:|".repeat(columns.size());
    }

    String formatRow(Measurement measurement) {
        return formatLine(measurement.job(), columns.values().stream().map(formatter -> formatter.apply(measurement)));
    }

    String formatFooter(List<Measurement> measurements) {
        OptionalDouble mean =
                measurements.stream()
                        .flatMapToDouble(row -> row.computeSpeedup().stream())
                        .map(Math::log)
                        .average()
                        .stream()
                        .map(Math::exp)
                        .findAny();
        return formatLine(
                "Geometric mean",
                Stream.concat(Collections.nCopies(columns.size() - 1, "").stream(), Stream.of(formatSpeedup(mean))));
    }

    static String formatDecimal(double value, int scale) {
        return BigDecimal.valueOf(value).setScale(scale, RoundingMode.HALF_UP).toPlainString();
    }

    private void addColumn(String heading, String engineName, Function<RunResult, String> formatter) {
        columns.put(
                heading,
                row -> Optional.ofNullable(row.bestResults().get(engineName))
                        .map(formatter)
                        .orElse(NO_VALUE));
    }

    private static String formatMegabytes(long bytes) {
        return formatDecimal(bytes / 1e6, bytes < 10_000_000 ? 2 : 0);
    }

    private static String formatSpeedup(OptionalDouble speedup) {
        return speedup.isPresent() ? formatDecimal(speedup.getAsDouble(), 2) : NO_VALUE;
    }

    private static String formatLine(String label, Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| " + label + " | ", " |"));
    }
}
