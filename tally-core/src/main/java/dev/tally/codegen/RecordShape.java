package dev.tally.codegen;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RegularRecords;
import java.util.List;

/// What a generated loop assumes about the position and quoting of fields.
final class RecordShape {
    final int stride;
    final int delimiterWidth;
    final int delimiter;
    final boolean hasDoubleQuoting;

    private final FileFormat format;
    private final List<Integer> fieldIndexes;

    RecordShape(RegularRecords records) {
        stride = records.getStride();
        delimiterWidth = records.getDelimiterWidth();
        hasDoubleQuoting = records.hasDoubleQuoting();
        format = records.getFormat();
        delimiter =
                format instanceof FileFormat.Delimited text ? text.dialect().getSingleByteDelimiter() : CsvDialect.NONE;
        fieldIndexes = records.getFieldIndexes();
    }

    @SuppressWarnings("ReferenceEquality") // Files of one layout share it, and a record's first equals takes 7 ms.
    boolean matches(RegularRecords records) {
        return format == records.getFormat()
                && stride == records.getStride()
                && fieldIndexes.equals(records.getFieldIndexes());
    }
}
