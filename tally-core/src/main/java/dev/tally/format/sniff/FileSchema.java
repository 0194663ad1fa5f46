package dev.tally.format.sniff;

import dev.tally.format.text.FileFormat;
import dev.tally.type.ColumnType;
import dev.tally.util.Identifiers;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// The format and column names of one file.
///
/// @param names the field names; empty for an empty file
/// @param aliases the header's names, if `--columns` replaced them
/// @param hasColumnNames false if the names are the generated `c1`, `c2` and so on
/// @param leadingLineCount the number of sample lines before the first row
/// @param visibleCount the number of fields written when all columns are selected
/// @param inferredDataRow the raw first row if it was inferred not to be a header, otherwise empty
/// @param types the field types; empty if all fields are untyped
public record FileSchema(
        FileFormat format,
        List<String> names,
        List<String> aliases,
        boolean hasColumnNames,
        int leadingLineCount,
        int visibleCount,
        String inferredDataRow,
        List<ColumnType> types) {
    static final int AMBIGUOUS = -2;

    FileSchema(FileFormat format, List<String> names) {
        this(format, names, List.of(), true, 0, names.size(), "", List.of());
    }

    FileSchema withTypes(List<ColumnType> fieldTypes) {
        return new FileSchema(
                format, names, aliases, hasColumnNames, leadingLineCount, visibleCount, inferredDataRow, fieldTypes);
    }

    /// JSON Lines counts as comma-separated.
    boolean isSeparatedBy(String delimiter) {
        return format instanceof FileFormat.Delimited delimited
                ? delimited.dialect().delimiter().equals(delimiter)
                : format instanceof FileFormat.JsonLines && delimiter.equals(",");
    }

    /// Returns the index of the field that `name` refers to, -1 if there is none, or [#AMBIGUOUS].
    int findField(String name) {
        int fieldIndex = findField(name, names);
        fieldIndex = fieldIndex == -1 ? findField(name, aliases) : fieldIndex;
        int position = Identifiers.parseColumnIndex(Identifiers.canonicalize(name));
        return fieldIndex == -1 && position < names.size() ? position : fieldIndex;
    }

    /// Returns the field indexes of the `requestedNames` that exist.
    Set<Integer> findFields(Set<String> requestedNames) {
        Set<Integer> fieldIndexes = new TreeSet<>();
        for (String name : requestedNames) {
            int fieldIndex = findField(name);
            if (fieldIndex >= 0) {
                fieldIndexes.add(fieldIndex);
            }
        }
        return fieldIndexes;
    }

    /// Matches case-insensitively, and case-sensitively if that is ambiguous.
    static int findField(String name, List<String> fieldNames) {
        String folded = Identifiers.canonicalize(name);
        int matchIndex = -1;
        for (int fieldIndex = 0; fieldIndex < fieldNames.size(); fieldIndex++) {
            if (Identifiers.canonicalize(fieldNames.get(fieldIndex)).equals(folded)) {
                matchIndex = matchIndex == -1 ? fieldIndex : AMBIGUOUS;
            }
        }
        int exactIndex = fieldNames.indexOf(name);
        return matchIndex == AMBIGUOUS && exactIndex >= 0 && exactIndex == fieldNames.lastIndexOf(name)
                ? exactIndex
                : matchIndex;
    }
}
