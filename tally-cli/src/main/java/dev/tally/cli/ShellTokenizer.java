package dev.tally.cli;

import dev.tally.InvalidJobException;
import java.util.ArrayList;
import java.util.List;

/// Splits text into tokens by the POSIX shell rules for quotes, backslashes and comments. Performs no expansion.
final class ShellTokenizer {
    private final String text;
    private final String fileName;
    private int position;

    private ShellTokenizer(String text, String fileName) {
        this.text = text;
        this.fileName = fileName;
    }

    /// Returns the tokens of `text`. `fileName` is used in error messages.
    static List<String> tokenize(String text, String fileName) {
        return new ShellTokenizer(text, fileName).readTokens();
    }

    private List<String> readTokens() {
        List<String> tokens = new ArrayList<>();
        while (position < text.length()) {
            if (isAtWhitespace()) {
                position++;
            } else if (text.startsWith("\\\n", position)) {
                position += 2;
            } else if (text.charAt(position) == '#') {
                int end = text.indexOf('\n', position);
                position = end < 0 ? text.length() : end;
            } else {
                tokens.add(readToken());
            }
        }
        return tokens;
    }

    private String readToken() {
        StringBuilder token = new StringBuilder();
        while (position < text.length() && !isAtWhitespace()) {
            char next = text.charAt(position++);
            if (next == '\'' || next == '"') {
                appendQuoted(token, next);
            } else if (next == '\\' && position < text.length()) {
                appendEscaped(token);
            } else {
                token.append(next);
            }
        }
        return token.toString();
    }

    private void appendQuoted(StringBuilder token, char quote) {
        int start = position;
        while (position < text.length()) {
            char next = text.charAt(position++);
            if (next == quote) {
                return;
            }
            if (quote == '"' && next == '\\' && isAtAnyOf("\"\\$`\n")) {
                appendEscaped(token);
            } else {
                token.append(next);
            }
        }
        long lineNumber = text.substring(0, start).lines().count();
        throw new InvalidJobException(fileName + ":" + lineNumber + ": a " + quote + " is never closed");
    }

    private void appendEscaped(StringBuilder token) {
        char escaped = text.charAt(position++);
        if (escaped != '\n') {
            token.append(escaped);
        }
    }

    private boolean isAtWhitespace() {
        return isAtAnyOf(" \t\n");
    }

    private boolean isAtAnyOf(String characters) {
        return position < text.length() && characters.indexOf(text.charAt(position)) >= 0;
    }
}
