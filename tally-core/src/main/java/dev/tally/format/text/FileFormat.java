package dev.tally.format.text;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.ColumnarKind;
import dev.tally.format.io.FooterCache;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/// An input format with its parameters.
public sealed interface FileFormat extends Serializable {
    /// Delimited fields, or entire lines.
    ///
    /// @param fieldCount the number of fields per row
    /// @param header the raw header line, or empty
    /// @param multiline whether the sample has a multiline field, so that a line start may not be a row start
    record Delimited(CsvDialect dialect, int fieldCount, String header, boolean multiline, RowRules rules)
            implements FileFormat {
        public Delimited(CsvDialect dialect, int fieldCount, String header, boolean multiline) {
            this(dialect, fieldCount, header, multiline, RowRules.DEFAULT);
        }
    }

    /// One row per word.
    ///
    /// @param segmented whether words end at Unicode word boundaries, and not only at whitespace
    record Words(boolean segmented) implements FileFormat {}

    /// A file that is read through a `ColumnarReader`, and not as text.
    record Columnar(ColumnarKind kind, long rowCount, FooterCache footerCache) implements FileFormat {}

    /// One field per named group.
    ///
    /// @param isWebLog whether `-` is a null marker
    /// @param fieldsDirective the `#Fields` line of a W3C log, or empty
    record Pattern(String regex, int comment, boolean isWebLog, String fieldsDirective) implements FileFormat {
        public Pattern(String regex, int comment) {
            this(regex, comment, false, "");
        }
    }

    /// One JSON object per line.
    ///
    /// @param fields the field paths, such as `a.b`
    /// @param sampledFieldCount the number of `fields` found in the sample; the rest come from the job
    /// @param flattenedFields the fields that do not store objects, because the nested fields have their own
    /// columns
    /// @param rejectsUnknownFields whether all fields are written, so that an unknown field would be lost and fails
    /// the job
    record JsonLines(
            List<String> fields,
            int sampledFieldCount,
            Set<Integer> flattenedFields,
            boolean rejectsUnknownFields,
            int comment)
            implements FileFormat {}
}
