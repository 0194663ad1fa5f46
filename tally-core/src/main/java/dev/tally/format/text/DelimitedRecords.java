package dev.tally.format.text;

import dev.tally.format.csv.CsvTokenizer;
import dev.tally.format.csv.FieldExtractor;
import dev.tally.format.io.Chunk;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// The records of a [DelimitedScanner].
final class DelimitedRecords extends RegularRecords {
    private final FileFormat.Delimited format;
    private final DelimitedScanner scanner;
    private final CsvTokenizer tokenizer;
    private final RecordStartFilter startFilter;
    private @Nullable CsvTokenizer lineTokenizer;
    private @Nullable FieldExtractor lineExtractor;

    DelimitedRecords(FileFormat.Delimited format, DelimitedScanner scanner, RecordStartFilter startFilter) {
        super(scanner, scanner.recordIndexes);
        this.format = format;
        this.scanner = scanner;
        this.startFilter = startFilter;
        tokenizer = scanner.tokenizer;
    }

    @Override
    public FileFormat getFormat() {
        return format;
    }

    @Override
    public int[] getFieldEnds() {
        return tokenizer.fieldEnds;
    }

    @Override
    public int[] getRecordStarts() {
        return tokenizer.recordStarts;
    }

    @Override
    public int getFirstField(int record) {
        return tokenizer.firstFields[record];
    }

    @Override
    public int getStride() {
        return tokenizer.getStride();
    }

    @Override
    public int getDelimiterWidth() {
        return 1;
    }

    @Override
    public int getRecordCount() {
        return tokenizer.recordCount;
    }

    @Override
    public int findIrregularRecord(int from, int to) {
        return startFilter.findIrregularStart(
                scanner.chunk.bytes, tokenizer.recordStarts, from, tokenizer.findWrongFieldCount(from, to));
    }

    @Override
    public boolean hasDoubleQuoting() {
        return tokenizer.getQuote() == '"';
    }

    @Override
    public boolean hasVerbatimFields() {
        return tokenizer.isVerbatim && scanner.isNfc && !scanner.hasNullMarkers();
    }

    @Override
    public boolean canCopyFields(byte outputDelimiter) {
        return scanner.canCopyFields(outputDelimiter);
    }

    @Override
    void extractValues(Chunk lines, SelectionVector rows, BytesVector out) {
        if (lineTokenizer == null || lineExtractor == null) {
            lineTokenizer = new CsvTokenizer(format.dialect(), 1);
            lineExtractor = new FieldExtractor(lineTokenizer, format.dialect());
        }
        int end = lineTokenizer.tokenize(lines);
        out.setNfc(lineTokenizer.structuralIndex.validateUtf8(end) == Utf8.ValidationResult.NFC);
        lineExtractor.extractColumn(lines, lineTokenizer.firstFields, 0, rows, out);
    }
}
