package dev.tally.format.text;

import dev.tally.TotalRows;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the irregular records of a delimited file are treated.
///
/// @param headerFields the unquoted fields of the header, which no row may repeat
/// @param hashComments whether a line that starts with `#` and lacks a row's width is a comment
/// @param ragged whether a row may have any number of fields
/// @param totalRows the action for a total row, or null if aggregating one is an error
/// @param hasSubtotals whether the sample shows that the rows labelled as totals hold the sums of other rows
/// @param looksEscaped whether a sampled field ends in a backslash, which may escape the delimiter or the line end
public record RowRules(
        List<String> headerFields,
        boolean hashComments,
        boolean ragged,
        @Nullable TotalRows totalRows,
        boolean hasSubtotals,
        boolean looksEscaped)
        implements Serializable {
    static final RowRules DEFAULT = new RowRules(List.of(), false, false, null, false, false);
}
