package dev.tally.format.text;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.csv.CsvTokenizer;
import dev.tally.regex.GreedyPath;
import dev.tally.regex.Regex;
import dev.tally.regex.RegexMatcher;
import dev.tally.type.ValueParser;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Scans lines with a regular expression, producing one field per named group.
public final class PatternScanner extends LineRecordScanner {
    private static final RowError NO_MATCH = new RowError("the line does not match the pattern");

    private static final RowError CHANGED_FIELDS = new RowError(
            "the #Fields directive differs from the file's first one",
            "Split the log at this line, and name both files.",
            true);

    private final String fieldsDirective;
    private final @Nullable ApacheLogParser apacheParser;

    private final String pattern;

    /// The group number of each field.
    private final int[] fieldGroups;

    /// Compiled at first use, which most Apache logs never reach.
    private @Nullable RegexMatcher matcher;

    /// For field `n`, the start offsets by row in element `2n` and the end offsets in element `2n + 1`.
    private final int[][] bounds;

    private final BatchCursor cursor = new BatchCursor(this);
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.GREEDY_REGEX_MATCHING);
    private final int[] scratchRows;

    /// Whether the referrer and agent of a row are still to be parsed.
    private final boolean[] lacksReferrer;

    private final @Nullable GreedyRegexMatcher greedyMatcher;

    public PatternScanner(FileFormat.Pattern format, int capacity) {
        super(new CsvTokenizer(CsvDialect.WHOLE_LINES, 1), capacity);
        pattern = format.regex();
        int apacheFieldCount = pattern.equals(ApacheLogParser.COMMON_PATTERN)
                ? ApacheLogParser.REFERRER
                : pattern.equals(ApacheLogParser.COMBINED_PATTERN) ? ApacheLogParser.FIELD_NAMES.size() : 0;
        Regex regex = apacheFieldCount > 0 ? null : new Regex(pattern, "");
        fieldGroups = regex == null
                ? IntStream.rangeClosed(1, apacheFieldCount).toArray()
                : regex.getGroupNames().keySet().stream()
                        .mapToInt(Integer::intValue)
                        .toArray();
        bounds = new int[2 * fieldGroups.length][capacity];
        GreedyPath path = regex == null ? null : GreedyPath.of(regex);
        greedyMatcher = path == null ? null : new GreedyRegexMatcher(path, fieldGroups, bounds);
        apacheParser = apacheFieldCount > 0 ? new ApacheLogParser(bounds) : null;
        lacksReferrer = new boolean[capacity];
        scratchRows = new int[capacity];
        fieldsDirective = format.fieldsDirective();
        if (format.isWebLog()) {
            addNullMarkers(List.of("-"));
        }
    }

    @Override
    protected boolean isInvalidComment(int record) {
        if (fieldsDirective.isEmpty()) {
            return false;
        }
        int start = tokenizer.recordStarts[record];
        String line = SwarBytes.decodeUtf8(chunk.bytes, start, tokenizer.recordStarts[record + 1] - 1 - start)
                .strip();
        return line.startsWith("#Fields:") && !line.equals(fieldsDirective);
    }

    @Override
    public int nextBatch() {
        int count = readLines();
        for (int row = 0; !fieldsDirective.isEmpty() && row < count; row++) {
            if (chunk.bytes[getRowStart(row)] == comment) {
                setRowError(row, CHANGED_FIELDS);
            }
        }
        if (apacheParser != null) {
            parseApacheLines(apacheParser, selectFirst(count).selectValid(scratchRows));
            return count;
        }
        SelectionVector rows = selectFirst(count).selectValid(scratchRows);
        if (greedyMatcher != null && backoff.shouldTryFastPath(count)) {
            for (int[] offsets : bounds) {
                Arrays.fill(offsets, 0);
            }
            rows = greedyMatcher.matchRows(cursor, rows, scratchRows);
            backoff.recordResult(count, rows.count);
        }
        for (int i = 0; i < rows.count; i++) {
            matchRow(rows.rowIndexes[i]);
        }
        return count;
    }

    private RegexMatcher getMatcher() {
        if (matcher == null) {
            matcher = new Regex(pattern, "").createMatcher();
        }
        return matcher;
    }

    private void parseApacheLines(ApacheLogParser parser, SelectionVector rows) {
        boolean isEnabled = FastPath.APACHE_LOG_PARSING.tryUse();
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            lacksReferrer[row] = isEnabled && parser.parseRequest(chunk.bytes, getRowStart(row), getRowEnd(row), row);
            if (!lacksReferrer[row]) {
                matchRow(row);
            }
        }
    }

    private void parseReferrers(ApacheLogParser parser, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (lacksReferrer[row] && !parser.parseReferrerAndAgent(chunk.bytes, getRowEnd(row), row)) {
                matchRow(row);
            }
            lacksReferrer[row] = false;
        }
    }

    private void matchRow(int row) {
        int start = getRowStart(row);
        RegexMatcher match = getMatcher().reset(chunk.bytes, start, getRowEnd(row) - start);
        if (!match.find()) {
            setRowError(row, NO_MATCH);
            return;
        }
        for (int field = 0; field < fieldGroups.length; field++) {
            bounds[2 * field][row] = Math.max(start, match.getStart(fieldGroups[field]));
            bounds[2 * field + 1][row] = Math.max(start, match.getEnd(fieldGroups[field]));
        }
    }

    @Override
    protected void extractColumn(int field, SelectionVector rows, BytesVector out) {
        if (apacheParser != null && field >= ApacheLogParser.REFERRER) {
            parseReferrers(apacheParser, rows);
        }
        out.bytes = chunk.bytes;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int start = bounds[2 * field][row];
            int end = bounds[2 * field + 1][row];
            out.setSlice(
                    row,
                    start,
                    start == end || ValueParser.isNullMarker(chunk.bytes, start, end) ? ~(end - start) : end - start);
        }
    }
}
