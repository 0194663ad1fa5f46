package dev.tally.type;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
/// The notations of values that are not parsed, and whose order as text would be wrong. The first match
/// applies.

public enum Quantity {
    SIZE("\\d[\\d.,]* ?(?:[KMGTk](?:i?B)?|[KMGTkmgt]i?b|[KMGT]i|Pi?B)"),
    DURATION("-?(?:\\d[\\d.,]* ?(?:ns|us|µs|ms|s|min|m|h|d) ?)+"),
    /// A date without a year, or with a part that is not recognized.
    DATE("(?i)(?:WEEKDAY,? )?(?:MONTH[ -]+\\d{1,4}|\\d{1,2}(?:st|nd|rd|th)?[ -]MONTH)(?:st|nd|rd|th)?(?:[ ,]+\\d.*)?"
            + "|\\d{1,2}/\\d{1,2}/\\d{2,4} .+"),
    /// A number, a space and a word.
    UNIT("[-+]?\\d[\\d.,]* [^\\s\\d]+"),
    /// A number with the decimal mark that its column does not use.
    OTHER_DECIMAL_MARK(
            "[-+(]?\\p{Sc}?(?:\\d[\\d.]*,\\d+|\\d[\\d,]*\\.\\d+|[1-9]\\d{0,2}(?:\\.\\d{3}){2,}) ?[\\p{Sc}%]?[-)]?"),
    /// Infinity, or a number with a qualifier. It is a quantity only in a column that also has numbers.
    BOUND("(?i)[-+]?(?:inf|infinity|∞)|[<>~≤≥]=? ?-?\\d[\\d.,]*|\\d[\\d.,]*(?:\\*+|\\+|B)");

    private static final List<Quantity> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker")
    private final Pattern pattern;

    Quantity(String regex) {
        pattern = Pattern.compile(regex.replace("MONTH", createNameAlternation(EpochDays.MONTH_NAMES))
                .replace("WEEKDAY", createNameAlternation(EpochDays.WEEKDAY_NAMES)));
    }

    private static String createNameAlternation(List<String> names) {
        StringBuilder regex = new StringBuilder("(?:Sept");
        for (String name : names) {
            regex.append('|').append(name).append('|').append(name, 0, 3);
        }
        return regex + ")\\.?";
    }

    /// The kind of quantity that `text` denotes, or null.
    public static @Nullable Quantity classify(String text) {
        for (Quantity quantity : ALL) {
            if (quantity.pattern.matcher(text).matches()) {
                return AmountParser.isIpAddress(text) ? null : quantity;
            }
        }
        return null;
    }
}
