package dev.tally.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.InputFormat;
import dev.tally.Job;
import dev.tally.TotalRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs the test cases in this package's data files. A case starts with `case NAME`, followed by these directives:
///
/// - `file NAME [CHARSET] = TEXT`: an input file, whose text may contain Java escapes
/// - `input PATH`: the job's input; by default, every file
/// - `--OPTION [VALUE]`: a command-line option
/// - `gives ROW`: an expected row, with its values joined by `|`
/// - `says TEXT`: a substring of an expected notice; a case lists all its notices
/// - `fails TEXT`: a substring of the expected error
class DataDrivenReaderTest {
    @TempDir
    Path tempDirectory;

    static List<Named<List<String>>> listCases() throws IOException {
        List<Named<List<String>>> cases = new ArrayList<>();
        for (String topic : List.of("delimiters", "headers", "structure", "values", "files", "formats")) {
            try (InputStream in = DataDrivenReaderTest.class.getResourceAsStream(topic + ".txt")) {
                for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                    if (line.startsWith("case ")) {
                        cases.add(Named.of(topic + ": " + line.substring(5), new ArrayList<>()));
                    } else if (!line.isEmpty()) {
                        cases.getLast().getPayload().add(line);
                    }
                }
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void caseProducesExpectedResult(List<String> lines) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (String file : getDirectiveValues("file ", lines)) {
            String[] parts = file.split(" = ?", 2);
            String[] name = parts[0].split(" ");
            byte[] bytes = parts[1].translateEscapes().getBytes(name.length > 1 ? Charset.forName(name[1]) : UTF_8);
            files.put(name[0], bytes);
            Files.createDirectories(tempDirectory.resolve(name[0]).getParent());
            Files.write(tempDirectory.resolve(name[0]), bytes);
        }
        List<String> inputs = getDirectiveValues("input ", lines);
        JobRunner.RunResult result = JobRunner.runWithEachSettings(JobRunner.TINY_CHUNK_SETTINGS, () -> {
            Job.Builder job = createJob(lines);
            (inputs.isEmpty() ? files.keySet() : inputs).forEach(path -> job.input(tempDirectory + "/" + path));
            return job;
        });
        assertExpectedResult(result, lines);
        if (inputs.isEmpty()) {
            JobRunner.RunResult pipedResult = JobRunner.runWithEachSettings(JobRunner.TINY_CHUNK_SETTINGS, () -> {
                Job.Builder job = createJob(lines);
                files.forEach((name, bytes) -> job.input(tempDirectory + "/" + name, new ByteArrayInputStream(bytes)));
                return job;
            });
            assertThat(pipedResult).as("through a pipe").isEqualTo(result);
        }
    }

    private static void assertExpectedResult(JobRunner.RunResult result, List<String> lines) {
        List<String> expectedErrors = getDirectiveValues("fails ", lines);
        if (!expectedErrors.isEmpty()) {
            assertThat(result.error()).as(lines.getFirst()).contains(expectedErrors);
            return;
        }
        assertThat(result.joinRows())
                .as(lines.getFirst())
                .isEqualTo(getDirectiveValues("gives ", lines).stream()
                        .map(String::translateEscapes)
                        .toList());
        assertThat(result.notices())
                .as(lines.getFirst())
                .zipSatisfy(
                        getDirectiveValues("says ", lines),
                        (notice, part) -> assertThat(notice).contains(part));
    }

    private static List<String> getDirectiveValues(String prefix, List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private static Job.Builder createJob(List<String> lines) {
        Job.Builder job = Job.builder();
        for (String option : getDirectiveValues("--", lines)) {
            String[] parts = option.split(" ", 2);
            String value = parts[parts.length - 1];
            switch (parts[0]) {
                case "agg" -> job.agg(value);
                case "bad-rows" -> job.skipBadRows();
                case "by" -> job.by(value);
                case "columns" -> job.columns(value);
                case "date-format" -> job.dateFormat(value);
                case "decimal" -> job.decimal(value);
                case "delimiter" -> job.delimiter(value);
                case "encoding" -> job.encoding(value);
                case "escape" -> job.escape(value);
                case "from" -> job.from(InputFormat.valueOf(value.toUpperCase(Locale.ROOT)));
                case "header" -> job.header(true);
                case "header-rows" -> job.headerRows(Integer.parseInt(value));
                case "comment" -> job.comment(value);
                case "ragged" -> job.ragged();
                case "total-rows" -> job.totalRows(TotalRows.valueOf(value.toUpperCase(Locale.ROOT)));
                case "time-zone" -> job.timeZone(value);
                case "lines" -> job.from(InputFormat.LINES);
                case "no-header" -> job.header(false);
                case "no-trim" -> job.trim(false);
                case "null" -> job.nullText(value);
                case "pattern" -> job.pattern(value);
                case "quote" -> job.quote(value);
                case "select" -> job.select(value);
                case "skip-lines" -> job.skipLines(Integer.parseInt(value));
                case "sort" -> job.sort(value);
                case "where" -> job.where(value);
                case "words" -> job.from(InputFormat.WORDS);
                default -> throw new IllegalArgumentException(option);
            }
        }
        return job;
    }
}
