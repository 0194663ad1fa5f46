package dev.tally.sql;

import dev.tally.util.Identifiers;
import dev.tally.util.Utf8;
import java.util.ArrayList;
import java.util.List;

/// Splits expression source text into tokens.
final class Lexer {
    private static final List<String> TWO_CHARACTER_OPERATORS = List.of("<=", ">=", "<>", "!=", "==", "||", "::");
    private static final String SYMBOLS = "+-*/%=<>(),:";

    /// The full-width forms of `(`, `)` and `,`, which Chinese input methods produce.
    private static final String FULL_WIDTH_SYMBOLS = "（），";

    private final String source;
    private int position;

    private Lexer(String source) {
        this.source = source;
    }

    static List<Token> tokenize(String source) {
        Lexer lexer = new Lexer(source);
        List<Token> tokens = new ArrayList<>();
        do {
            tokens.add(lexer.nextToken());
        } while (tokens.getLast().kind() != Token.Kind.END);
        return tokens;
    }

    private Token nextToken() {
        while (Utf8.isWhitespace(peek(0))) {
            position++;
        }
        int start = position;
        if (position == source.length()) {
            return createToken(Token.Kind.END, "", start);
        }
        int character = peek(0);
        if (character == '\'' || character == '"' || character == '`') {
            return scanQuoted((char) character);
        }
        if (Utf8.isAsciiDigit(character) || (character == '.' && Utf8.isAsciiDigit(peek(1)))) {
            skipNumber();
            if (!isIdentifierPart(peek(0))) {
                return createToken(Token.Kind.NUMBER, source.substring(start, position), start);
            }
            position = start;
        }
        if (isIdentifierPart(character)) {
            while (isIdentifierPart(peek(0)) || (peek(0) == '.' && isIdentifierPart(peek(1)))) {
                position += Character.charCount(peek(0));
            }
            if (peek(0) == '.' && (peek(1) == '"' || peek(1) == '`')) {
                String qualifier = source.substring(start, ++position);
                return createToken(
                        Token.Kind.QUOTED_IDENTIFIER,
                        qualifier + scanQuoted((char) peek(0)).text(),
                        start);
            }
            return createToken(Token.Kind.WORD, source.substring(start, position), start);
        }
        return scanSymbol(character);
    }

    private Token scanSymbol(int character) {
        int start = position;
        for (String operator : TWO_CHARACTER_OPERATORS) {
            if (source.startsWith(operator, position)) {
                position += 2;
                return createToken(Token.Kind.SYMBOL, operator, start);
            }
        }
        position += Character.charCount(character);
        int symbol = FULL_WIDTH_SYMBOLS.indexOf(character) >= 0 ? character - ('（' - '(') : character;
        if (SYMBOLS.indexOf(symbol) < 0) {
            throw new SourceSpan(source, start, position)
                    .createError(
                            Identifiers.quote(Character.toString(character)) + " has no meaning here",
                            source.startsWith(".*", start)
                                    ? "Name the input's columns, or write * or * exclude (NAME, ...)."
                                    : "Conditions are joined with and, or and not. Text goes in 'single quotes', and an unusual column name in \"double quotes\".");
        }
        return createToken(Token.Kind.SYMBOL, Character.toString(symbol), start);
    }

    private void skipNumber() {
        skipDigits();
        if (peek(0) == '.') {
            position++;
            skipDigits();
        }
        int sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
        if ((peek(0) | 0x20) == 'e' && Utf8.isAsciiDigit(peek(1 + sign))) {
            position += 1 + sign;
            skipDigits();
        }
    }

    private void skipDigits() {
        while (Utf8.isAsciiDigit(peek(0))) {
            position++;
        }
    }

    private Token scanQuoted(char quote) {
        int start = position;
        StringBuilder text = new StringBuilder();
        while (true) {
            int closeIndex = source.indexOf(quote, position + 1);
            if (closeIndex < 0) {
                throw new SourceSpan(source, start, start + 1).createError("this quote is never closed");
            }
            text.append(source, position + 1, closeIndex);
            position = closeIndex + 1;
            if (peek(0) != quote) {
                return createToken(
                        quote == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED_IDENTIFIER, text.toString(), start);
            }
            text.append(quote);
        }
    }

    private Token createToken(Token.Kind kind, String text, int start) {
        return new Token(kind, text, new SourceSpan(source, start, position));
    }

    private int peek(int lookahead) {
        return position + lookahead < source.length() ? source.codePointAt(position + lookahead) : 0;
    }

    private static boolean isIdentifierPart(int character) {
        return character == '_'
                || character == '@'
                || (character > ' ' && Character.isUnicodeIdentifierPart(character));
    }
}
