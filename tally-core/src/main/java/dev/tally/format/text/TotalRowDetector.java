package dev.tally.format.text;

import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import java.util.List;

/// Recognizes the label of a row that holds the totals of the other rows.
public final class TotalRowDetector {
    private static final int MAX_LABEL_LENGTH = 64;
    /// Case-folded, without whitespace.
    private static final List<String> LABELS = List.of(
            "total",
            "totals",
            "grandtotal",
            "grandtotals",
            "overalltotal",
            "totalgeneral",
            "totalgénéral",
            "gesamtsumme",
            "gesamtergebnis");
    /// These are common values too, so they count only in a row's first non-empty field.
    private static final List<String> LEADING_LABELS =
            List.of("sum", "summe", "gesamt", "totale", "totaal", "总和", "汇总");

    private static final List<String> SUFFIXES = List.of("合计", "总计", "合計", "總計", "総計");

    /// No row of data has a label that starts or ends with one of these.
    private static final List<String> SUBTOTAL_LABELS =
            List.of("subtotal", "sub-total", "sous-total", "zwischensumme", "小计", "小計");

    /// With a group's name before or after them, as in `East Total`, these label the group's subtotal.
    private static final List<String> GROUP_LABELS = List.of("total", "summe", "gesamt", "汇总");

    private TotalRowDetector() {}

    /// Returns the field that may label the row as the total of some other rows, or an empty string.
    public static String findSubtotalLabel(List<String> fields) {
        for (String field : fields) {
            if (field.length() <= MAX_LABEL_LENGTH && (isSubtotalLabel(field) || isGroupLabel(field))) {
                return field.strip();
            }
        }
        return findLabel(fields);
    }

    static boolean isSubtotalLabel(String field) {
        String text = normalize(field);
        for (String label : SUBTOTAL_LABELS) {
            if (text.startsWith(label) || text.endsWith(label)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isGroupLabel(String field) {
        String[] words = field.strip().split(" ", -1);
        return words.length > 1
                && (GROUP_LABELS.contains(normalize(words[0]))
                        || GROUP_LABELS.contains(normalize(words[words.length - 1])));
    }

    /// Whether the padded UTF-8 `bytes` from `from` to `to` contain the start of a word that every label has one
    /// of.
    static boolean mayContainLabel(byte[] bytes, int from, int to) {
        for (int index = from; index < to; index++) {
            // Bit 5 folds ASCII case. The last three cases are the UTF-8 of 计, 計 and 总, and have it set too.
            switch ((SwarBytes.getInt(bytes, index) & 0xFFFFFF) | 0x202020) {
                case 't' | 'o' << 8 | 't' << 16,
                        's' | 'u' << 8 | 'm' << 16,
                        'g' | 'e' << 8 | 's' << 16,
                        0xA1AEE8,
                        0xA8A8E8,
                        0xBBA0E6 -> {
                    return true;
                }
                default -> {}
            }
        }
        return false;
    }

    /// Returns the field that labels the row as a total, or an empty string.
    public static String findLabel(List<String> fields) {
        boolean leading = true;
        for (String field : fields) {
            if (field.length() <= MAX_LABEL_LENGTH && mayBeLabel(field) && isLabel(normalize(field), leading)) {
                return field.strip();
            }
            leading &= field.isEmpty();
        }
        return "";
    }

    /// Rejects most numbers, dates and codes without normalizing them, since each of thousands of files has two checks.
    private static boolean mayBeLabel(String field) {
        char last = field.isEmpty() ? '0' : field.charAt(field.length() - 1);
        return last < '0' || last > '9' || findRemark(field) < field.length();
    }

    /// Returns the index of the first colon or opening parenthesis, or the length of `field`.
    private static int findRemark(String field) {
        int index = 0;
        for (char next;
                index < field.length()
                        && (next = field.charAt(index)) != ':'
                        && next != '：'
                        && next != '('
                        && next != '（'; ) {
            index++;
        }
        return index;
    }

    private static boolean isLabel(String text, boolean leading) {
        for (String suffix : SUFFIXES) {
            if (text.endsWith(suffix)) {
                return true;
            }
        }
        return LABELS.contains(text) || (leading && LEADING_LABELS.contains(text));
    }

    /// Removes whitespace, emphasis, and any remark after a colon or in parentheses.
    private static String normalize(String field) {
        StringBuilder text = new StringBuilder();
        for (int index = 0, end = findRemark(field); index < end; index++) {
            if (!Character.isWhitespace(field.charAt(index)) && field.charAt(index) != '*') {
                text.append(field.charAt(index));
            }
        }
        return Identifiers.canonicalize(text.toString());
    }
}
