package dev.tally.format.json;

import dev.tally.format.io.Chunk;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RegularRecords;
import java.util.Arrays;
import java.util.BitSet;

/// The rows of a [JsonScanner] as records for a generated loop. Each used field takes two fields of a record, the text
/// before its value and the value, so that the values need not be adjacent or in order. A null is an empty value.
final class JsonRecords extends RegularRecords {
    /// This bounds the memory for a chunk of short rows, and is more than most generated loops read.
    static final int MAX_USED_FIELDS = 16;

    private static final int[] NO_OFFSETS = {};

    private final FileFormat.JsonLines format;
    private final JsonScanner scanner;
    private final JsonTape tape;

    /// The index in a record of the start of each used field's value.
    private final int[] slots;

    private final BitSet irregularRows = new BitSet();
    private int stride;
    private int[] valueBounds = {};

    JsonRecords(FileFormat.JsonLines format, JsonScanner scanner, JsonTape tape, int[] recordIndexes) {
        super(scanner, recordIndexes);
        this.format = format;
        this.scanner = scanner;
        this.tape = tape;
        slots = new int[format.fields().size()];
    }

    void setUsedFields(boolean[] used) {
        stride = 0;
        for (int field = 0; field < used.length; field++) {
            slots[field] = stride;
            stride += used[field] ? 2 : 0;
        }
    }

    /// Locates the values of the chunk's rows.
    ///
    /// @param unparsedRows the rows that are not on the tape
    void load(Chunk chunk, BitSet unparsedRows) {
        int length = stride * tape.row;
        if (valueBounds.length < length) {
            valueBounds = new int[length + length / 4];
        }
        Arrays.fill(valueBounds, 0, length, 0);
        irregularRows.clear();
        irregularRows.or(unparsedRows);
        tape.readBounds(chunk, slots, stride, valueBounds, irregularRows);
    }

    @Override
    public FileFormat getFormat() {
        return format;
    }

    @Override
    public int[] getFieldEnds() {
        return valueBounds;
    }

    /// No column maps to the first field.
    @Override
    public int[] getRecordStarts() {
        return NO_OFFSETS;
    }

    @Override
    protected int getRecordStart(int record) {
        return scanner.getRecordStart(record);
    }

    @Override
    public int getFirstField(int record) {
        return stride * record;
    }

    @Override
    public int getStride() {
        return stride;
    }

    @Override
    public int getDelimiterWidth() {
        return 0;
    }

    @Override
    public int getRecordCount() {
        return tape.row;
    }

    @Override
    public int findField(int column) {
        int field = super.findField(column);
        return field < 0 ? -1 : slots[field] + 1;
    }

    /// Every reader calls this before it reads a record.
    @Override
    public int findIrregularRecord(int from, int to) {
        scanner.loadRecords();
        int row = irregularRows.nextSetBit(from);
        return row < 0 ? to : Math.min(row, to);
    }
}
