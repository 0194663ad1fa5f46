package dev.tally.regex;

import dev.tally.util.Identifiers;
import java.util.HexFormat;
import java.util.regex.PatternSyntaxException;

/// A cursor over an RE2 pattern, which translates literals, escapes and character classes to Java's syntax.
final class Re2Lexer {
    private final String source;
    private int index;

    Re2Lexer(String source) {
        this.source = source;
    }

    boolean hasNext() {
        return index < source.length();
    }

    boolean startsWith(String prefix) {
        return source.startsWith(prefix, index);
    }

    /// Consumes `prefix` if it is next.
    boolean accept(String prefix) {
        boolean found = startsWith(prefix);
        index += found ? prefix.length() : 0;
        return found;
    }

    int readCodePoint() {
        if (!hasNext()) {
            throw createError("it ends unexpectedly");
        }
        int codePoint = source.codePointAt(index);
        index += Character.charCount(codePoint);
        return codePoint;
    }

    /// Consumes `terminator`, and returns the text before it.
    String readUntil(String terminator) {
        int end = source.indexOf(terminator, index);
        if (end < 0) {
            throw createError("missing " + terminator);
        }
        String text = source.substring(index, end);
        index = end + terminator.length();
        return text;
    }

    /// Whether `{n}`, `{n,}` or `{n,m}` is next. Any other brace is a literal.
    boolean isAtCountedRepetition() {
        if (!startsWith("{")) {
            return false;
        }
        int minEnd = skipInteger(index + 1);
        int end = source.startsWith(",", minEnd) ? skipInteger(minEnd + 1) : minEnd;
        return minEnd > index + 1 && source.startsWith("}", end);
    }

    /// RE2's integers have no leading zero, and at most 9 digits.
    private int skipInteger(int start) {
        int end = start;
        while (end < source.length() && end < start + 9 && isDigit(end, 10)) {
            end++;
        }
        return source.startsWith("0", start) ? start + 1 : end;
    }

    private boolean isDigit(int offset, int radix) {
        return offset < source.length() && source.charAt(offset) >= '0' && source.charAt(offset) < '0' + radix;
    }

    PatternSyntaxException createError(String description) {
        return new PatternSyntaxException(description, source, index);
    }

    /// Translates the next element that matches one code point.
    String readCharacterClass() {
        if (accept("[")) {
            return readBracketExpression();
        }
        if (accept(".")) {
            return ".";
        }
        return isAtClassEscape() ? readClassEscape() : quoteLiteral(readLiteral());
    }

    static String quoteLiteral(int codePoint) {
        return Character.isLetterOrDigit(codePoint)
                ? Character.toString(codePoint)
                : "\\x{" + Integer.toHexString(codePoint) + "}";
    }

    /// The inverse of [#quoteLiteral]. Returns -1 for any other element, and for a surrogate.
    static int unquoteLiteral(String translated) {
        int codePoint = translated.startsWith("\\x{")
                ? HexFormat.fromHexDigits(translated, 3, translated.length() - 1)
                : Character.isLetterOrDigit(translated.codePointAt(0)) ? translated.codePointAt(0) : -1;
        return Character.getType(codePoint) == Character.SURROGATE ? -1 : codePoint;
    }

    private String readBracketExpression() {
        StringBuilder translated = new StringBuilder(accept("^") ? "[^" : "[");
        do {
            if (!hasNext()) {
                throw createError("missing ]");
            }
            if (startsWith("[:") && source.indexOf(":]", index + 2) >= 0) {
                index += 2;
                translated
                        .append(accept("^") ? "[^" : "[")
                        .append(getPosixRanges(readUntil(":]")))
                        .append(']');
            } else if (isAtClassEscape()) {
                translated.append(readClassEscape());
            } else {
                translated.append(quoteLiteral(readLiteral()));
                if (!startsWith("-]") && accept("-")) {
                    translated.append('-').append(quoteLiteral(readLiteral()));
                }
            }
        } while (!accept("]"));
        return translated.append(']').toString();
    }

    private String getPosixRanges(String name) {
        return switch (name) {
            case "alnum" -> "0-9A-Za-z";
            case "alpha" -> "A-Za-z";
            case "ascii" -> "\\x00-\\x7F";
            case "blank" -> "\\t ";
            case "cntrl" -> "\\x00-\\x1F\\x7F";
            case "digit" -> "0-9";
            case "graph" -> "!-~";
            case "lower" -> "a-z";
            case "print" -> " -~";
            case "punct" -> "!-/:-@\\[-`{-~";
            case "space" -> "\\t-\\r ";
            case "upper" -> "A-Z";
            case "word" -> "0-9A-Za-z_";
            case "xdigit" -> "0-9A-Fa-f";
            default -> throw createError("unknown character class [:" + name + ":]");
        };
    }

    private boolean isAtClassEscape() {
        return startsWith("\\") && index + 1 < source.length() && "dDsSwWpP".indexOf(source.charAt(index + 1)) >= 0;
    }

    private String readClassEscape() {
        index++;
        int letter = readCodePoint();
        boolean negated = Character.isUpperCase(letter);
        String members = switch (Character.toLowerCase(letter)) {
            case 'd' -> "0-9";
            case 's' -> "\\t\\n\\f\\r ";
            case 'w' -> getPosixRanges("word");
            default -> {
                negated ^= startsWith("{^");
                yield translateProperty(
                        accept("{^") || accept("{") ? readUntil("}") : Character.toString(readCodePoint()));
            }
        };
        return (negated ? "[^" : "[") + members + "]";
    }

    private static String translateProperty(String name) {
        for (Character.UnicodeScript script : Character.UnicodeScript.values()) {
            if (script.name().equalsIgnoreCase(name)) {
                return "\\p{Is" + name + "}";
            }
        }
        return switch (name) {
            case "Any" -> "\\x00-\\x{10FFFF}";
            // Java's C also has the unassigned code points.
            case "C" -> "\\p{Cc}\\p{Cf}\\p{Co}\\p{Cs}";
            default -> "\\p{" + name + "}";
        };
    }

    private int readLiteral() {
        if (!accept("\\")) {
            return readCodePoint();
        }
        if (startsWith("0") || (isDigit(index, 8) && isDigit(index + 1, 8))) {
            int value = 0;
            for (int end = index + 3; index < end && isDigit(index, 8); ) {
                value = 8 * value + readCodePoint() - '0';
            }
            return value;
        }
        int escaped = readCodePoint();
        return switch (escaped) {
            case 'a' -> 0x07;
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            case 'x' -> parseHex(accept("{") ? readUntil("}") : readCodePoints(2));
            // RE2 lacks this one, but ranges of CJK characters are commonly written with it.
            case 'u' -> parseHex(readCodePoints(4));
            default -> {
                if (Character.isLetterOrDigit(escaped)) {
                    throw createError("unsupported escape \\" + Character.toString(escaped));
                }
                yield escaped;
            }
        };
    }

    private String readCodePoints(int count) {
        int start = index;
        for (int i = 0; i < count; i++) {
            readCodePoint();
        }
        return source.substring(start, index);
    }

    private int parseHex(String digits) {
        if (!digits.matches("\\p{XDigit}{1,8}") || !Character.isValidCodePoint(HexFormat.fromHexDigits(digits))) {
            throw createError(Identifiers.quote(digits) + " is not a hexadecimal code point");
        }
        return HexFormat.fromHexDigits(digits);
    }
}
