package dev.tally.format.csv;

import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import java.io.Serializable;

/// How a line is split into fields.
///
/// @param delimiter empty if a line is one field, and [#WHITESPACE] for runs of spaces and tabs
/// @param quote an ASCII character, or [#NONE]
/// @param escape an ASCII character, or [#NONE]
/// @param comment the ASCII character that starts a comment line, or [#NONE]
public record CsvDialect(String delimiter, int quote, int escape, boolean trim, int comment) implements Serializable {
    /// A sentinel that equals no byte value.
    public static final int NONE = 256;

    public static final String WHITESPACE = "\n ";
    public static final String CONTROL_A = "\001";
    public static final CsvDialect WHOLE_LINES = new CsvDialect("", NONE, NONE, false);

    public CsvDialect(String delimiter, int quote, int escape, boolean trim) {
        this(delimiter, quote, escape, trim, NONE);
    }

    public boolean isWhitespaceDelimited() {
        return delimiter.equals(WHITESPACE);
    }

    /// Writers of these formats rarely quote, so an unmatched quote is a literal character.
    boolean allowsStrayQuotes() {
        return delimiter.equals("\t") || isWhitespaceDelimited();
    }

    /// Returns the delimiter if it is a single byte, otherwise [#NONE].
    public int getSingleByteDelimiter() {
        return delimiter.length() == 1 && delimiter.charAt(0) < 0x80 ? delimiter.charAt(0) : NONE;
    }

    /// Returns the delimiter as a padded array.
    public byte[] getDelimiterBytes() {
        return SwarBytes.toPaddedArray(isWhitespaceDelimited() ? " " : delimiter);
    }

    public String describe() {
        return switch (delimiter) {
            case "" -> "whole lines";
            case "," -> "commas";
            case "\t" -> "tabs";
            case ";" -> "semicolons";
            case "|" -> "pipes";
            case CONTROL_A -> "control-A";
            case WHITESPACE -> "runs of whitespace";
            default -> Identifiers.quote(delimiter);
        };
    }
}
