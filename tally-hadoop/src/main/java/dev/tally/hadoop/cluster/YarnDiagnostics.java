package dev.tally.hadoop.cluster;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The informative lines of YARN's diagnostics for a failed container, which include the end of its standard error.
///
/// @param report what YARN and MapReduce observed
/// @param errorOutput what the container wrote
record YarnDiagnostics(List<String> report, List<String> errorOutput) {
    private static final int MAX_LINES = 6;
    private static final int MAX_LINE_LENGTH = 400;
    private static final Pattern ERROR_OUTPUT_HEADING = Pattern.compile("Last \\d+ bytes of \\S+ :");
    private static final Pattern TIMESTAMP = Pattern.compile("\\[\\d{4}-\\d\\d-\\d\\d [\\d:.]+]");
    private static final Pattern BOILERPLATE = Pattern.compile(
            "at [\\w.$/@]+[.(].*|\\.\\.\\. \\d+ more|\\. Failing the application\\."
                    + "|(For more detailed output|Container id:|Exit code:|Exception from container-launch|Dump of the process-tree"
                    + "|Error occurred during initialization"
                    + "|Container exited with a non-zero|Stack trace:|\\|- |WARNING:|INFO:|log4j:|SLF4J:|\\w{3} \\d\\d, \\d{4} ).*");

    static YarnDiagnostics parse(String diagnostics) {
        String[] sections = ERROR_OUTPUT_HEADING.split(diagnostics, 2);
        return new YarnDiagnostics(extractLines(sections[0]), extractLines(sections.length > 1 ? sections[1] : ""));
    }

    private static List<String> extractLines(String text) {
        return TIMESTAMP
                .matcher(text.replace("Failing this attempt.Diagnostics:", ""))
                .replaceAll("\n")
                .lines()
                .map(line -> ERROR_OUTPUT_HEADING.matcher(line).replaceAll("").strip())
                .filter(line -> !line.isEmpty() && !BOILERPLATE.matcher(line).matches())
                .map(line -> line.length() > MAX_LINE_LENGTH ? line.substring(0, MAX_LINE_LENGTH) + "..." : line)
                .distinct()
                .limit(MAX_LINES)
                .toList();
    }

    /// Returns the line that most likely names the cause: an exception, or else the first output or report.
    String getCause() {
        return Stream.concat(errorOutput.stream(), report.stream())
                .filter(line -> line.matches(".*\\w(Exception|Error)\\b.*"))
                .findFirst()
                .or(() -> Stream.concat(errorOutput.stream(), report.stream()).findFirst())
                .orElse("YARN gives no diagnostics");
    }

    /// Returns the lines other than the cause, each with a line terminator.
    String formatDetails() {
        String cause = getCause();
        return Stream.concat(report.stream(), errorOutput.stream())
                .filter(line -> !line.equals(cause))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }
}
