package dev.tally.exec.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.Format;
import dev.tally.Output;
import dev.tally.expression.EmptyStrings;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.format.io.RowWriter;
import dev.tally.format.table.TableStyle;
import dev.tally.format.table.TableWriter;
import dev.tally.format.xlsx.XlsxWriter;
import dev.tally.util.HivePartitionNames;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Writes the header, formatted rows and footer of one file. Nothing is written until the first row or [#finish].
final class FormattedFileWriter {
    private final OutputSchema schema;
    private final OutputStream out;
    private final @Nullable RowWriter rowWriter;
    private final ColumnarWriter.@Nullable FileAssembler columnarFile;
    private boolean headerWritten;
    private String currentPartitionPath = "";

    /// @param out closed by [#finish]
    FormattedFileWriter(OutputSchema schema, OutputStream out, Output.@Nullable TerminalOutput terminal)
            throws IOException {
        this.schema = schema;
        this.out = schema.options().codec().wrap(out);
        OutputOptions options = schema.options();
        columnarFile = options.isColumnar() ? schema.createColumnarWriter().createFile(out) : null;
        if (options.format() == Format.TABLE) {
            int width = terminal == null ? 100 : terminal.columns();
            rowWriter = new TableWriter(
                    this.out,
                    schema.names(),
                    new TableStyle(
                            options.header(),
                            terminal != null,
                            width,
                            terminal != null && terminal.color(),
                            options.chart(),
                            schema.sortColumns()));
        } else {
            rowWriter =
                    options.format() == Format.XLSX ? new XlsxWriter(this.out, schema.names(), options.header()) : null;
        }
    }

    /// @param partitionPath names the rows' sheet, if it is not empty
    void write(String partitionPath, byte[] bytes, int start, int end) throws IOException {
        if (rowWriter instanceof XlsxWriter workbook && !partitionPath.equals(currentPartitionPath)) {
            currentPartitionPath = partitionPath;
            workbook.beginSheet(formatSheetTitle(partitionPath));
        }
        if (columnarFile != null) {
            columnarFile.appendRowGroup(bytes, start, end);
        } else if (rowWriter != null) {
            SerializedRowFormat.deserializeRows(bytes, start, end, schema.types(), rowWriter);
        } else if (start < end) {
            int skippedBytes = !headerWritten && schema.options().format() == Format.JSON ? 1 : 0;
            ensureHeaderWritten();
            out.write(bytes, start + skippedBytes, end - start - skippedBytes);
        }
    }

    /// See [OutputWriter#processWrittenRows].
    void processWrittenRows() throws IOException {
        if (rowWriter instanceof XlsxWriter workbook) {
            workbook.compressWrittenRows();
        }
    }

    private static String formatSheetTitle(String partitionPath) {
        StringJoiner title = new StringJoiner(", ");
        for (String directory :
                partitionPath.substring(0, partitionPath.length() - 1).split("/", -1)) {
            String value = HivePartitionNames.parseValue(directory);
            title.add(value == null ? "(missing)" : value.isEmpty() ? EmptyStrings.LABEL : value);
        }
        return title.toString();
    }

    private void ensureHeaderWritten() throws IOException {
        if (!headerWritten) {
            headerWritten = true;
            out.write(formatHeader().getBytes(UTF_8));
        }
    }

    private String formatHeader() {
        Format format = schema.options().format();
        List<String> names = schema.names();
        if (format == Format.JSON) {
            return "[";
        }
        if (names.isEmpty() || format == Format.JSONL) {
            return "";
        }
        if (format == Format.MARKDOWN) {
            // A Markdown table requires the header and delimiter rows.
            return MarkdownFormat.formatHeader(
                    schema.options().header() ? names : Collections.nCopies(names.size(), ""), schema.types());
        }
        return !schema.options().header()
                ? ""
                : format == Format.HIVE
                        ? HiveFormat.formatHeader(names)
                        : DelimitedFormat.formatHeader(schema.options().delimiter(), names);
    }

    void finish() throws IOException {
        if (columnarFile != null) {
            columnarFile.finish();
        } else if (rowWriter != null) {
            rowWriter.finish();
        } else {
            String footer = schema.options().format() != Format.JSON ? "" : headerWritten ? "\n]\n" : "]\n";
            ensureHeaderWritten();
            out.write(footer.getBytes(UTF_8));
        }
        out.close();
    }
}
