package dev.tally.sql;

import dev.tally.util.Identifiers;
import java.util.List;
import java.util.stream.Stream;

/// A cursor over the tokens of one source text, which reports unexpected tokens.
final class TokenStream {
    /// SQL keywords that introduce an operand. After a name, they are unsupported syntax and not the name's second
    /// word.
    private static final List<String> CLAUSE_WORDS = List.of(
            "as",
            "from",
            "for",
            "at",
            "over",
            "order",
            "nulls",
            "similar",
            "regexp",
            "rlike",
            "glob",
            "div",
            "mod",
            "xor",
            "then",
            "else",
            "when",
            "where",
            "collate",
            "contains");

    /// SQL keywords that are not the first word of a column name.
    private static final List<String> NON_NAMES =
            List.of("is", "not", "null", "asc", "desc", "select", "distinct", "interval", "true", "false");

    private final List<Token> tokens;
    private int position;

    TokenStream(String source) {
        tokens = Lexer.tokenize(source);
    }

    Token next() {
        return tokens.get(position++);
    }

    Token getPrevious() {
        return tokens.get(position - 1);
    }

    Token peek() {
        return tokens.get(position);
    }

    /// Returns the first later token outside parentheses that is one of `words`, or else the token that ends the
    /// enclosing parentheses or the text.
    Token findAtSameDepth(String... words) {
        int depth = 0;
        for (Token token : tokens.subList(position, tokens.size())) {
            depth += token.matches("(") ? 1 : token.matches(")") ? -1 : 0;
            if (depth < 0 || (depth == 0 && Stream.of(words).anyMatch(token::matches))) {
                return token;
            }
        }
        return tokens.getLast();
    }

    SourceSpan getPreviousSpan() {
        return getPrevious().span();
    }

    boolean tryConsume(String expected) {
        boolean matched = peek().matches(expected);
        position += matched ? 1 : 0;
        return matched;
    }

    void expect(String expected) {
        if (!tryConsume(expected)) {
            throw peek().span().createError("expected " + Identifiers.quote(expected) + " here", getQuotingHint());
        }
    }

    String expectName() {
        if (peek().kind() == Token.Kind.SYMBOL || peek().kind() == Token.Kind.END) {
            throw peek().span().createError("a name is missing here");
        }
        return next().text();
    }

    /// Creates a call whose span runs from `start` to the last consumed token.
    Expr createCall(String function, SourceSpan start, List<Expr> arguments) {
        return new Expr.Call(function, arguments, start.extendTo(getPreviousSpan()));
    }

    void expectEnd() {
        if (peek().kind() != Token.Kind.END) {
            throw peek().span()
                    .createError(
                            "did not expect " + Identifiers.quote(peek().span().getText()) + " here", getQuotingHint());
        }
    }

    private String getQuotingHint() {
        Token previous = getPrevious();
        if (peek().kind() != Token.Kind.WORD || previous.kind() != Token.Kind.WORD) {
            return "";
        }
        Token next = tokens.get(position + 1);
        boolean startsClause = next.matches("(")
                || (CLAUSE_WORDS.stream().anyMatch(peek()::matches)
                        && next.kind() != Token.Kind.END
                        && next.kind() != Token.Kind.SYMBOL);
        boolean twoNames = !startsClause
                && NON_NAMES.stream().noneMatch(previous::matches)
                && Stream.of("isnull", "notnull", "asc", "desc").noneMatch(peek()::matches);
        return twoNames ? "A column name with spaces goes in \"double quotes\" or `backticks`." : "";
    }
}
