package dev.tally.format.sniff;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.SampleRecords;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;

/// The first lines of a sample. They suffice for most inferences, and a job may have thousands of samples.
final class SampleLines {
    static final int MAX_LINES = 64;

    private SampleLines() {}

    /// Returns a copy with the same byte offsets as `sample`.
    static Chunk copyFirstLines(Chunk sample) {
        int end = LineTerminators.skipLines(sample.bytes, sample.from, sample.to, MAX_LINES);
        PaddedByteBuffer text = new PaddedByteBuffer();
        text.add(sample.bytes, 0, end);
        Chunk firstLines = Chunk.of(text, sample.isLast && end == sample.to);
        firstLines.from = sample.from;
        return firstLines;
    }

    /// Parses the first [#MAX_LINES] records. The rest of `sample` is tokenized only if it may contain multiline
    /// fields.
    static SampleRecords parseRecords(Chunk sample, CsvDialect dialect) {
        if (dialect.escape() == CsvDialect.NONE && !containsByte(sample, dialect.quote())) {
            Chunk firstLines = copyFirstLines(sample);
            SampleRecords records = SampleRecords.parse(firstLines, dialect, MAX_LINES);
            if (records.lines().size() == MAX_LINES || firstLines.to == sample.to) {
                return records;
            }
        }
        SampleRecords records = SampleRecords.parse(sample, dialect, MAX_LINES);
        if (records.lines().isEmpty() && dialect.delimiter().equals("\t")) {
            // In a tab-separated file, a quote that is not closed within the sample is probably a literal character.
            Chunk firstLines = copyFirstLines(sample);
            firstLines.isLast = true;
            return SampleRecords.parse(firstLines, dialect, MAX_LINES);
        }
        return records;
    }

    static boolean containsByte(Chunk text, int character) {
        return character != CsvDialect.NONE && SwarBytes.contains(text.bytes, text.from, text.to, character);
    }
}
