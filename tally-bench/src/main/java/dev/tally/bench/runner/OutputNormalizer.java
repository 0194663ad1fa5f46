package dev.tally.bench.runner;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import dev.tally.bench.data.DataSet;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;

/// Converts a run's output to TSV that does not depend on the engine that wrote it, with readers other than tally's.
public final class OutputNormalizer {
    private OutputNormalizer() {}

    /// Returns a file or directory with the rows of the output of `spec`, or with their checksum.
    public static Path normalize(RunSpec spec) throws IOException, SQLException {
        Path output = spec.getOutputPath();
        Path target = spec.tempDirectory().resolve("normalized.tsv");
        String literal = DuckDbRunner.quoteLiteral(output.toString());
        return switch (spec.job().getOutputFormat()) {
            case TSV, PART_FILES -> output;
            case MARKDOWN -> convertMarkdown(output, target);
            case XLSX -> convertWorkbook(output, target);
            case JSONL, JSON -> {
                // A cluster writes part files, whose names do not show their format.
                String files = Files.isDirectory(output) ? literal + " || '/part-*'" : literal;
                yield writeChecksum(spec.job().data(), "read_json(" + files + ")", "row_number() over ()", target);
            }
            case PARQUET -> writeChecksum(spec.job().data(), literal, "row_number() over ()", target);
            // DuckDB does not keep the order of a partition's rows.
            case PARTITIONS -> writeChecksum(spec.job().data(), "read_csv(" + literal + " || '/*/*')", "0", target);
        };
    }

    /// Sums a hash of each row of `table` and its `position`. A column is first cast to its type in `input`.
    private static Path writeChecksum(DataSet input, String table, String position, Path target) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            var values = new StringJoiner(", ").add(position);
            try (ResultSet columns = statement.executeQuery("describe from " + table)) {
                while (columns.next()) {
                    String name = columns.getString(1);
                    values.add(name + "::" + input.getColumnTypes().get(name));
                }
            }
            statement.execute("copy (select sum(h) as checksum from (select hash(%s) as h from %s)) to %s"
                    .formatted(values, table, DuckDbRunner.quoteLiteral(target.toString())));
        }
        return target;
    }

    private static Path convertMarkdown(Path table, Path target) throws IOException {
        try (Stream<String> lines = Files.lines(table)) {
            return writeLines(
                    lines.filter(line -> !line.matches("[-:| ]+"))
                            .map(line -> Splitter.on('|')
                                    .trimResults()
                                    .omitEmptyStrings()
                                    .splitToStream(line)),
                    target);
        }
    }

    private static Path convertWorkbook(Path file, Path target) throws IOException {
        try (var workbook = new ReadableWorkbook(file.toFile());
                Stream<Row> rows = workbook.getFirstSheet().openStream()) {
            return writeLines(rows.map(row -> row.stream().map(Cell::getText)), target);
        }
    }

    private static Path writeLines(Stream<Stream<String>> rows, Path target) throws IOException {
        MoreFiles.asCharSink(target, StandardCharsets.UTF_8)
                .writeLines(rows.map(fields -> fields.collect(Collectors.joining("\t"))));
        return target;
    }
}
