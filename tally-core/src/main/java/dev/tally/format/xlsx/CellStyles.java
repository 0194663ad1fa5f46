package dev.tally.format.xlsx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// The cell styles of a workbook. A style refers to its column, and its format is chosen after the last row: the
/// narrowest that displays all of the column's values exactly.
final class CellStyles {
    /// Excel's General format displays a longer number rounded or with an exponent.
    private static final int MAX_GENERAL_FORMAT_LENGTH = 11;

    private static final int FIRST_CUSTOM_FORMAT_ID = 164;

    private record Style(Supplier<String> format, boolean isBold) {}

    /// The formats of one column.
    final class Column {
        /// The index of the number style and of the date style, regular and then bold; 0 until it is used.
        private final int[] styleIndexes = new int[4];

        private int scale;
        private boolean hasGrouping;
        private boolean hasLongNumber;
        private boolean hasTime;
        private boolean hasMillis;

        /// Returns the number's style index.
        int addNumber(int numberScale, int length, boolean isGrouped, boolean isBold) {
            scale = Math.max(scale, numberScale);
            hasGrouping |= isGrouped;
            hasLongNumber |= length > MAX_GENERAL_FORMAT_LENGTH;
            return getStyleIndex(false, isBold);
        }

        /// Returns the date's style index.
        int addDate(boolean includesTime, boolean includesMillis, boolean isBold) {
            hasTime |= includesTime;
            hasMillis |= includesMillis;
            return getStyleIndex(true, isBold);
        }

        private int getStyleIndex(boolean isDate, boolean isBold) {
            int slot = (isDate ? 1 : 0) + (isBold ? 2 : 0);
            if (styleIndexes[slot] == 0) {
                styleIndexes[slot] = styles.size();
                styles.add(new Style(isDate ? this::getDateFormat : this::getNumberFormat, isBold));
            }
            return styleIndexes[slot];
        }

        /// Returns the empty string for the General format.
        private String getNumberFormat() {
            return scale > 0 || hasGrouping || hasLongNumber
                    ? (hasGrouping ? "#,##0" : "0") + (scale == 0 ? "" : "." + "0".repeat(scale))
                    : "";
        }

        private String getDateFormat() {
            return "yyyy-mm-dd" + (hasTime ? " hh:mm:ss" : "") + (hasMillis ? ".000" : "");
        }
    }

    private final List<Style> styles = new ArrayList<>(List.of(new Style(() -> "", false), new Style(() -> "", true)));

    /// Returns the index of the style of a text or a boolean.
    static int getTextStyleIndex(boolean isBold) {
        return isBold ? 1 : 0;
    }

    /// Returns the children of the `styleSheet` element.
    String toXml() {
        Map<String, Integer> formatIds = new HashMap<>(Map.of("", 0));
        StringBuilder formats = new StringBuilder();
        StringBuilder cellFormats = new StringBuilder();
        for (Style style : styles) {
            String format = style.format().get();
            if (formatIds.putIfAbsent(format, FIRST_CUSTOM_FORMAT_ID + formatIds.size()) == null) {
                formats.append("<numFmt numFmtId=\"" + formatIds.get(format) + "\" formatCode=\"" + format + "\"/>");
            }
            cellFormats.append("<xf numFmtId=\"" + formatIds.get(format) + "\" fontId=\"" + (style.isBold() ? 1 : 0)
                    + "\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\" applyFont=\"1\"/>");
        }
        return """
                <numFmts count="%s">%s</numFmts>\
                <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>\
                <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
                <fills count="2"><fill><patternFill patternType="none"/></fill>\
                <fill><patternFill patternType="gray125"/></fill></fills>\
                <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
                <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
                <cellXfs count="%s">%s</cellXfs>\
                <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>""".formatted(formatIds.size() - 1, formats, styles.size(), cellFormats);
    }
}
