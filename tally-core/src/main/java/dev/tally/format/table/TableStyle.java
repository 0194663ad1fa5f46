package dev.tally.format.table;

import java.util.List;

/// The rendering options of a [TableWriter].
///
/// @param fitToScreen whether to omit the middle rows of a long result and truncate wide cells
/// @param width the terminal width in characters
/// @param color whether to use ANSI styles
/// @param chart whether to draw bars for the first numeric column in `sortColumns`, or else for the last numeric column
/// @param sortColumns the 0-based indexes of the columns that are sort keys
public record TableStyle(
        boolean header, boolean fitToScreen, int width, boolean color, boolean chart, List<Integer> sortColumns) {
    /// Makes a defensive copy of `sortColumns`.
    public TableStyle {
        sortColumns = List.copyOf(sortColumns);
    }
}
