package dev.tally.type;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.util.Whitespace;
import java.util.Currency;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Parses numbers with affixes: padding, a currency, a percent sign, or an accounting negative such as `(42.10)`.
public final class AmountParser extends ValueParser {
    private static final int CODE_LENGTH = 3;
    private static final int MAX_SUFFIX_BYTES = 4;
    private static final String PERCENT_SIGNS = "%％";

    /// The signs that [DecimalParser] accepts.
    private static final String PLUS_SIGNS = "+＋";

    private static final String MINUS_SIGNS = "-－−";

    /// The first is the canonical notation of the others.
    private static final String YUAN_SIGNS = "¥￥元";

    /// Other ISO codes need a space or a fraction, so that identifiers such as `AMD64` and `TOP10` remain text.
    private static final String ATTACHABLE_CODES = "USD EUR GBP JPY CNY CHF INR AUD HKD";

    /// Enough for the positive and negative forms of a column's amounts.
    private static final int MAX_KNOWN_AFFIXES = 4;

    private final Affixes[] knownAffixes = new Affixes[MAX_KNOWN_AFFIXES];
    private int knownAffixCount;

    private final DecimalParser primary;
    private final @Nullable DecimalParser alternative;
    private @Nullable String currency;
    private byte[] bytes = {};
    private int from;
    private int to;
    private int signCount;
    private int unitCount;
    private boolean negative;

    /// Whether the last value has a currency code that is one only because the number has a separator.
    private boolean codeDependsOnNumber;

    public AmountParser(ValueFormat.DecimalSeparator separator) {
        boolean either = separator == ValueFormat.DecimalSeparator.EITHER;
        primary = new DecimalParser(either ? ValueFormat.DecimalSeparator.POINT : separator);
        alternative = either ? new DecimalParser(ValueFormat.DecimalSeparator.COMMA) : null;
    }

    /// The currency marker of the last value, or null if it had none.
    public @Nullable String getCurrency() {
        return currency;
    }

    /// Returns false only for non-empty text that is no number, with or without affixes.
    public static boolean mayBeAmount(byte[] bytes, int start, int length) {
        return !DecimalParser.isDefinitelyNotNumber(bytes, start, length) || mayStartWithCurrency(bytes, start, length);
    }

    /// Whether text that [DecimalParser#isDefinitelyNotNumber] rejects may start with a currency marker.
    public static boolean mayStartWithCurrency(byte[] bytes, int start, int length) {
        int first = bytes[start];
        if (first < 0) {
            return bytes[start + length - 1] <= '9' && bytes[start + length - 1] >= 0;
        }
        if (!isCapital(first) || !isCapital(bytes[start + 1])) {
            return isCapital(first) && bytes[start + 1] == '$';
        }
        // A symbol follows two capitals, and a symbol, a space, a sign or a digit follows three.
        return isCapital(bytes[start + 2]) ? bytes[start + 3] <= '9' : bytes[start + 2] <= '$';
    }

    /// Whether text is an IPv4 address, which with a decimal comma can also spell a number.
    public static boolean isIpAddress(String text) {
        String[] octets = text.split("\\.", -1);
        boolean valid = octets.length == 4;
        for (int i = 0; valid && i < octets.length; i++) {
            valid = !octets[i].isEmpty() && octets[i].length() <= 3 && !octets[i].equals("000");
            for (int index = 0; valid && index < octets[i].length(); index++) {
                valid = Utf8.isAsciiDigit(octets[i].charAt(index));
            }
            valid = valid && Integer.parseInt(octets[i]) <= 255;
        }
        return valid;
    }

    @Override
    public ParseStatus parse(byte[] text, int start, int length) {
        bytes = text;
        Affixes affixes = findKnownAffixes(text, start, length);
        if (affixes != null) {
            from = start + affixes.prefixLength();
            to = start + length - affixes.suffixLength();
            currency = affixes.currency();
            negative = affixes.isNegative();
            return parseNumber();
        }
        from = start;
        to = start + length;
        currency = null;
        negative = false;
        ParseStatus status = parseNumber();
        return status == ParseStatus.INVALID ? parseWithAffixes(start, length) : status;
    }

    /// Returns the affixes of an earlier value that this text also has, or null.
    @Nullable
    Affixes findKnownAffixes(byte[] text, int start, int length) {
        for (int index = 0; index < knownAffixCount; index++) {
            if (knownAffixes[index].surroundDigits(text, start, start + length)) {
                return knownAffixes[index];
            }
        }
        return null;
    }

    private ParseStatus parseWithAffixes(int start, int length) {
        signCount = unitCount = 0;
        codeDependsOnNumber = false;
        boolean stripped = true;
        while (stripped && from < to) {
            stripped = stripSpaces() || stripSign() || stripPrefix() || stripSuffix();
        }
        if (to - from == length || signCount > 1 || unitCount > 1) {
            return ParseStatus.INVALID;
        }
        ParseStatus status = parseNumber();
        if (status.isSuccess() && !codeDependsOnNumber && knownAffixCount < MAX_KNOWN_AFFIXES) {
            Affixes affixes = Affixes.of(bytes, start, from, to, start + length, negative, currency);
            if (affixes != null) {
                knownAffixes[knownAffixCount++] = affixes;
            }
        }
        return status;
    }

    private ParseStatus parseNumber() {
        DecimalParser parser = primary;
        ParseStatus status = primary.parse(bytes, from, to - from);
        if (alternative != null) {
            ParseStatus other = alternative.parse(bytes, from, to - from);
            if (status == ParseStatus.COMPACT && other == ParseStatus.COMPACT && primary.scale != alternative.scale) {
                return ParseStatus.AMBIGUOUS;
            }
            if (status == ParseStatus.INVALID && other != ParseStatus.INVALID && !isIpAddress(decode(from, to))) {
                parser = alternative;
                status = other;
            }
        }
        unscaledValue = negative ? -parser.unscaledValue : parser.unscaledValue;
        scale = parser.scale;
        if (status == ParseStatus.BIG) {
            bigValue = negative ? parser.bigValue.negate() : parser.bigValue;
        }
        return status;
    }

    private boolean stripSpaces() {
        int length = to - from;
        from += Whitespace.getLeadingSpaceLength(bytes, from, to);
        to -= Whitespace.getTrailingSpaceLength(bytes, from, to);
        return to - from < length;
    }

    private boolean stripSign() {
        int first = codePointAt(from);
        boolean isPlus = PLUS_SIGNS.indexOf(first) >= 0;
        if (first == '(' && bytes[to - 1] == ')') {
            from++;
            to--;
        } else if (MINUS_SIGNS.indexOf(first) >= 0 || isPlus) {
            from += Utf8.getSequenceLength(bytes[from]);
        } else if (bytes[to - 1] == '-') {
            to--;
        } else {
            return false;
        }
        negative = !isPlus;
        signCount++;
        return true;
    }

    /// Strips `$`, `US$` or `USD`.
    private boolean stripPrefix() {
        int end = from;
        while (end < to && end - from < CODE_LENGTH && isCapital(bytes[end])) {
            end++;
        }
        if (end < to && isSymbol(codePointAt(end))) {
            end += Utf8.getSequenceLength(bytes[end]);
        } else if (end - from < CODE_LENGTH || end == to || !isCode(from, end)) {
            return false;
        }
        recordUnit(from, end);
        from = end;
        return true;
    }

    private boolean stripSuffix() {
        int start = to - 1;
        while (start > from && to - start < MAX_SUFFIX_BYTES && Utf8.isContinuation(bytes[start])) {
            start--;
        }
        int last = codePointAt(start);
        int end = isSymbol(last) ? start : to;
        start = end;
        while (start > from && end - start < CODE_LENGTH && isCapital(bytes[start - 1])) {
            start--;
        }
        if (end == to && (to - start < CODE_LENGTH || start == from || !isCode(start, start - 1))) {
            return false;
        }
        recordUnit(start, to);
        to = start;
        return true;
    }

    /// @param neighborIndex the index of the byte between the code and the digits
    private boolean isCode(int start, int neighborIndex) {
        if (bytes[neighborIndex] > '9') {
            return false;
        }
        String code = decode(start, start + CODE_LENGTH);
        if (ATTACHABLE_CODES.contains(code)) {
            return true;
        }
        boolean hasSpace = Whitespace.getLeadingSpaceLength(bytes, neighborIndex, to) > 0 || bytes[neighborIndex] < 0;
        codeDependsOnNumber |= !hasSpace;
        return (hasSpace
                        || SwarBytes.indexOf(bytes, from, to, '.') < to
                        || SwarBytes.indexOf(bytes, from, to, ',') < to)
                && IsoCodes.ALL.contains(code);
    }

    private void recordUnit(int start, int end) {
        unitCount++;
        String unit = decode(start, end);
        if (!PERCENT_SIGNS.contains(unit)) {
            currency = YUAN_SIGNS.contains(unit) ? YUAN_SIGNS.substring(0, 1) : unit;
        }
    }

    private String decode(int start, int end) {
        return SwarBytes.decodeUtf8(bytes, start, end - start);
    }

    private int codePointAt(int index) {
        int length = Utf8.getSequenceLength(bytes[index]);
        return length < 1 || index + length > to ? 0 : Utf8.decode(bytes, index, length);
    }

    private static boolean isSymbol(int codePoint) {
        return Character.getType(codePoint) == Character.CURRENCY_SYMBOL
                || PERCENT_SIGNS.indexOf(codePoint) >= 0
                || YUAN_SIGNS.indexOf(codePoint) >= 0;
    }

    private static boolean isCapital(int character) {
        return character >= 'A' && character <= 'Z';
    }

    /// Is initialized on first use, because the JDK loads its currency data from a file.
    private static final class IsoCodes {
        static final Set<String> ALL =
                Currency.availableCurrencies().map(Currency::getCurrencyCode).collect(toUnmodifiableSet());
    }
}
