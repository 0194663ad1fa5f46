package dev.tally.format.text;

/// The words of a [WordScanner], as records of two fields: the text before the word, and the word.
final class WordRecords extends RegularRecords {
    private static final int WORD_FIELD = 1;
    private static final int[] NO_OFFSETS = {};

    private final FileFormat.Words format;
    private final WordScanner scanner;

    WordRecords(FileFormat.Words format, WordScanner scanner, int[] recordIndexes) {
        super(scanner, recordIndexes);
        this.format = format;
        this.scanner = scanner;
    }

    @Override
    public FileFormat getFormat() {
        return format;
    }

    @Override
    public int[] getFieldEnds() {
        return scanner.offsets;
    }

    /// No column maps to the first field.
    @Override
    public int[] getRecordStarts() {
        return NO_OFFSETS;
    }

    @Override
    protected int getRecordStart(int record) {
        return getFieldEnds()[getFirstField(record)];
    }

    @Override
    public int getFirstField(int record) {
        return 2 * record;
    }

    @Override
    public int getStride() {
        return 2;
    }

    @Override
    public int getDelimiterWidth() {
        return 0;
    }

    @Override
    public int getRecordCount() {
        return scanner.offsetCount / 2;
    }

    @Override
    public int findField(int column) {
        return super.findField(column) < 0 ? -1 : WORD_FIELD;
    }

    @Override
    public int findIrregularRecord(int from, int to) {
        return to;
    }
}
