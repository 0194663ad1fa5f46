package dev.tally.type;

import java.util.List;
/// The expressions and options that give a column of quantities its order by value.

public final class QuantityHints {
    private static final String BYTES = "number(regexp_replace(SOURCE, ' ?[A-Za-z]+$', ''))"
            + " * case upper(regexp_extract(SOURCE, '[A-Za-z]')) when 'K' then 1024 when 'M' then 1048576"
            + " when 'G' then 1073741824 when 'T' then 1099511627776 when 'P' then 1125899906842624 else 1 end";
    private static final String SECONDS = "number(regexp_replace(SOURCE, ' ?(ns|us|µs|ms|s|min|m|h|d)$', ''))"
            + " * case regexp_extract(SOURCE, '[a-zµ]+$') when 'ns' then 1e-9 when 'us' then 1e-6 when 'µs' then 1e-6"
            + " when 'ms' then 0.001 when 'm' then 60 when 'min' then 60 when 'h' then 3600 when 'd' then 86400 else 1 end";

    /// Formats that are suggested for a value that they parse.
    private static final List<String> DATE_FORMATS = List.of(
            "%Y%m%d",
            "%Y-%m", "%Y/%m", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S", "%Y%m%d %H:%M:%S", "%d%b%Y", "%b-%Y", "%Y-%b-%d");

    private static final List<String> YEARLESS_FORMATS = List.of("%B %d", "%d %B", "%d-%b", "%b %d %H:%M:%S");

    private QuantityHints() {}

    /// The remedy for a value that is a `quantity`.
    ///
    /// @param source the expression that gives `example`
    /// @param singleUnit whether all of its values with a unit have the same one
    public static String createHint(Quantity quantity, String source, String example, boolean singleUnit) {
        return switch (quantity) {
            case SIZE -> "For the size in bytes, write " + BYTES.replace("SOURCE", source) + ".";
            case DURATION -> "For the duration in seconds, write " + SECONDS.replace("SOURCE", source) + ".";
            case DATE -> createDateHint(source, example);
            case UNIT ->
                singleUnit
                        ? "For the number without its unit, write number(replace(" + source + ", "
                                + quoteLiteral(example.substring(example.indexOf(' ') + 1)) + ", ''))."
                        : "If the suffixes do not change the value, write number(split_part(" + source + ", ' ', 1)).";
            case OTHER_DECIMAL_MARK ->
                new AmountParser(ValueFormat.DecimalSeparator.COMMA).parse(example) != null
                        ? "If the comma is a decimal mark, specify --decimal ,"
                        : "The column has decimal commas. If the point is the decimal mark, specify --decimal .";
            case BOUND -> createNullHint(example);
        };
    }

    public static String createNullHint(String value) {
        return "To treat it as a missing value, use --null " + quoteLiteral(value) + ".";
    }

    /// A hint that names a format only if that format parses `example`.
    public static String createDateHint(String source, String example) {
        for (String format : DATE_FORMATS) {
            if (new DateParser(StrftimeFormat.forParsing(format)).parse(example) != null) {
                return "If dates are written like this, use --date-format '" + format + "'.";
            }
        }
        for (String format : YEARLESS_FORMATS) {
            // A leap year, so that February 29 is valid.
            if (new DateParser(StrftimeFormat.forParsing("%Y " + format)).parse("2000 " + example) != null) {
                return "For dates within one year, write strptime('2000 ' || " + source + ", '%Y " + format + "').";
            }
        }
        return "If dates are written like this, give their strptime format to --date-format.";
    }

    private static String quoteLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
