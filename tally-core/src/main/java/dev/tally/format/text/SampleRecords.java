package dev.tally.format.text;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.csv.CsvTokenizer;
import dev.tally.format.csv.FieldExtractor;
import dev.tally.format.io.Chunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The first records of a file parsed with one dialect, for format inference.
///
/// @param multiline whether any field of the sample spans lines
public record SampleRecords(CsvDialect dialect, List<Line> lines, boolean multiline) {
    /// A record that is not blank.
    ///
    /// @param start where it starts in the sample
    /// @param end where the next record does
    /// @param startsWithHash whether its first byte is `#`
    public record Line(List<String> fields, int start, int end, boolean startsWithHash) {
        /// The field at `column`, which is empty past the record's end.
        public String getField(int column) {
            return column < fields.size() ? fields.get(column) : "";
        }

        public boolean hasWidth(int width) {
            return fields.size() == width || getTrimmedFieldCount() == width;
        }

        /// Returns the field count without trailing empty fields.
        public int getTrimmedFieldCount() {
            int count = fields.size();
            while (count > 0 && fields.get(count - 1).isEmpty()) {
                count--;
            }
            return count;
        }
    }

    /// Parses at most `maxRecords` records.
    public static SampleRecords parse(Chunk sample, CsvDialect dialect, int maxRecords) {
        CsvTokenizer tokenizer = new CsvTokenizer(dialect, 0);
        tokenizer.tokenize(sample);
        FieldExtractor extractor = new FieldExtractor(tokenizer, dialect);
        List<Line> lines = new ArrayList<>();
        for (int record = 0; record < tokenizer.recordCount && lines.size() < maxRecords; record++) {
            if (!NonDataLines.matches(tokenizer, sample, record, dialect)) {
                int start = tokenizer.recordStarts[record];
                lines.add(new Line(
                        extractor.readRecord(sample, record),
                        start,
                        tokenizer.recordStarts[record + 1],
                        sample.bytes[start] == '#'));
            }
        }
        return new SampleRecords(dialect, lines, tokenizer.embeddedLineCount > 0).removeLaterComments();
    }

    /// If the first line starts with `#`, removes the `#` lines below the first other line that lack a row's width.
    private SampleRecords removeLaterComments() {
        if (lines.isEmpty() || !lines.getFirst().startsWithHash()) {
            return this;
        }
        int width = getModalFieldCount();
        if (lines.getFirst().hasWidth(width)) {
            return this;
        }
        List<Line> retained = new ArrayList<>();
        boolean leading = true;
        for (Line line : lines) {
            leading &= line.startsWithHash();
            if (leading || !line.startsWithHash() || line.hasWidth(width)) {
                retained.add(line);
            }
        }
        return new SampleRecords(dialect, retained, multiline);
    }

    /// Returns the most common field count; on a tie, that of the earliest line.
    public int getModalFieldCount() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (Line line : lines) {
            // Comments may outnumber the rows.
            int weight = line.startsWithHash() && lines.getFirst().startsWithHash() ? 1 : lines.size();
            counts.put(line.fields().size(), (int) Math.min(
                    Integer.MAX_VALUE, (long) counts.getOrDefault(line.fields().size(), 0) + weight));
        }
        int best = 0;
        for (Line line : lines) {
            best = counts.getOrDefault(line.fields().size(), 0) > counts.getOrDefault(best, 0)
                    ? line.fields().size()
                    : best;
        }
        return best;
    }

    /// Returns a view without the first `skipCount` records.
    public SampleRecords skipRecords(int skipCount) {
        return new SampleRecords(dialect, lines.subList(skipCount, lines.size()), multiline);
    }
}
