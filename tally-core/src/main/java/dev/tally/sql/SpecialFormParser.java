package dev.tally.sql;

import dev.tally.InvalidJobException;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Parses casts, `extract` and intervals. Their keywords are not reserved, and remain valid column names.
record SpecialFormParser(Parser parser, TokenStream tokens) {
    private static final Pattern INTERVAL_PART = Pattern.compile("\\s*([-+]?\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+)\\s*");

    /// Returns the form that starts with the consumed `keyword`, or null if there is none.
    @Nullable
    Expr tryParse(Token keyword) {
        if (keyword.matches("interval")) {
            return tryParseInterval(keyword.span());
        }
        if (!tokens.tryConsume("(")) {
            return null;
        }
        return keyword.matches("extract") ? parseExtract(keyword.span()) : parseCast(keyword);
    }

    private Expr parseCast(Token keyword) {
        Expr operand = parser.parseOperand();
        tokens.expect("as");
        Expr.Call cast = parseType(keyword.text().toLowerCase(Locale.ROOT), operand);
        tokens.expect(")");
        return tokens.createCall(cast.function(), keyword.span(), cast.arguments());
    }

    /// Parses a type, and returns `function(operand, 'type', parameters...)`.
    Expr.Call parseType(String function, Expr operand) {
        String type = tokens.expectName().toLowerCase(Locale.ROOT);
        List<Expr> arguments =
                new ArrayList<>(List.of(operand, Expr.createTextLiteral(type, tokens.getPreviousSpan())));
        if (type.equals("double")) {
            tokens.tryConsume("precision");
        } else if (type.equals("character")) {
            tokens.tryConsume("varying");
        }
        if (tokens.tryConsume("(")) {
            arguments.addAll(parser.parseArguments());
        }
        return new Expr.Call(function, arguments, operand.span().extendTo(tokens.getPreviousSpan()));
    }

    private Expr parseExtract(SourceSpan start) {
        Expr field = Expr.createTextLiteral(tokens.expectName(), tokens.getPreviousSpan());
        tokens.expect("from");
        Expr operand = parser.parseOperand();
        tokens.expect(")");
        return tokens.createCall("extract", start, List.of(field, operand));
    }

    /// Returns `_interval(amount, 'unit', ...)`.
    private @Nullable Expr tryParseInterval(SourceSpan start) {
        Token next = tokens.peek();
        boolean isString = next.kind() == Token.Kind.STRING;
        if (!isString && next.kind() != Token.Kind.NUMBER && !next.matches("(") && !next.matches(":")) {
            return null;
        }
        Expr amount = parser.parsePrimary();
        if (isString && next.text().chars().anyMatch(Character::isLetter)) {
            return tokens.createCall(Parser.INTERVAL, start, splitInterval(next));
        }
        if (tokens.peek().kind() != Token.Kind.WORD) {
            throw createIntervalError(next);
        }
        Expr unit = Expr.createTextLiteral(tokens.expectName(), tokens.getPreviousSpan());
        return tokens.createCall(Parser.INTERVAL, start, List.of(amount, unit));
    }

    private static List<Expr> splitInterval(Token literal) {
        List<Expr> parts = new ArrayList<>();
        Matcher matcher = INTERVAL_PART.matcher(literal.text());
        for (int offset = 0; offset < literal.text().length(); offset = matcher.end()) {
            if (!matcher.region(offset, literal.text().length()).lookingAt()) {
                throw createIntervalError(literal);
            }
            parts.add(new Expr.Literal(LogicalType.NUMBER, matcher.group(1), literal.span()));
            parts.add(Expr.createTextLiteral(matcher.group(2), literal.span()));
        }
        return parts;
    }

    private static InvalidJobException createIntervalError(Token token) {
        return token.span()
                .createError(
                        "an interval needs an amount and a unit",
                        "Write interval 3 day, or interval '1 year 2 months'.");
    }
}
