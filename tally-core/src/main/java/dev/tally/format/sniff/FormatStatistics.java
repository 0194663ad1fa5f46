package dev.tally.format.sniff;

import java.util.Map;
import java.util.Set;

/// The evidence in one file's sample for the number and date format of each column that the job uses.
///
/// @param columns by field index; a column without evidence is absent
/// @param parsedFields the fields that the job reads as numbers or dates
/// @param hasDecimalComma whether the file is semicolon-separated, and any of its columns has decimal commas
/// @param orderVote 1 if the date columns agree that the day comes first, -1 if the month does, and otherwise 0
/// @param hasUnexaminedRows whether sampled rows were skipped because none of them can hold a decimal comma
record FormatStatistics(
        Map<Integer, ColumnFormatStatistics> columns,
        Set<Integer> parsedFields,
        boolean hasDecimalComma,
        int orderVote,
        boolean hasUnexaminedRows) {
    static final FormatStatistics EMPTY = new FormatStatistics(Map.of(), Set.of(), false, 0, false);

    ColumnFormatStatistics getColumn(int field) {
        ColumnFormatStatistics column = columns.get(field);
        return column == null ? new ColumnFormatStatistics() : column;
    }
}
