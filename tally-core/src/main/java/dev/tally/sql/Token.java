package dev.tally.sql;

/// @param text the source text of a word, number or symbol, or the contents of a quoted token
record Token(Kind kind, String text, SourceSpan span) {
    enum Kind {
        WORD,
        QUOTED_IDENTIFIER,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    /// Returns whether this is the symbol or case-insensitive keyword `expected`.
    boolean matches(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
    }
}
