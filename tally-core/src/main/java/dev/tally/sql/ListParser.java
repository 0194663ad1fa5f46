package dev.tally.sql;

import java.util.ArrayList;
import java.util.List;

/// Parses the items of a select list or a sort list.
public final class ListParser {
    private final Parser parser;
    private final TokenStream tokens;

    ListParser(Parser parser, TokenStream tokens) {
        this.parser = parser;
        this.tokens = tokens;
    }

    /// Parses lists of expressions, each with an optional `as NAME`.
    public static List<ListItem> parseSelectItems(List<String> sources) {
        return parseItems(sources, false);
    }

    /// Parses lists of expressions, each with an optional `collate LOCALE` and `asc` or `desc`.
    public static List<ListItem> parseSortItems(List<String> sources) {
        return parseItems(sources, true);
    }

    private static List<ListItem> parseItems(List<String> sources, boolean isSortList) {
        List<ListItem> items = new ArrayList<>();
        for (String source : sources) {
            TokenStream tokens = new TokenStream(source);
            ListParser list = new ListParser(new Parser(tokens, false), tokens);
            do {
                items.add(isSortList ? list.parseSortItem() : list.parseSelectItem());
            } while (tokens.tryConsume(","));
            tokens.expectEnd();
        }
        return items;
    }

    private ListItem parseSelectItem() {
        if (tokens.tryConsume("*")) {
            return new ListItem(parseStar(tokens.getPreviousSpan()), null, false, null);
        }
        Expr expr = parser.parseOperand();
        return new ListItem(expr, tokens.tryConsume("as") ? tokens.expectName() : null, false, null);
    }

    private Expr parseStar(SourceSpan start) {
        if (!tokens.tryConsume("exclude")) {
            return new Expr.Star(start);
        }
        boolean isList = tokens.tryConsume("(");
        List<Expr> names = new ArrayList<>();
        do {
            names.add(new Expr.Identifier(tokens.expectName(), tokens.getPreviousSpan()));
        } while (isList && tokens.tryConsume(","));
        if (isList) {
            tokens.expect(")");
        }
        return tokens.createCall(Parser.EXCLUDE, start, names);
    }

    ListItem parseSortItem() {
        Expr expr = parser.parseOperand();
        String locale = tokens.tryConsume("collate") ? tokens.expectName() : null;
        while (locale != null && tokens.tryConsume("-")) {
            locale += "-" + tokens.expectName();
        }
        boolean isDescending = !tokens.tryConsume("asc") && tokens.tryConsume("desc");
        if (tokens.tryConsume("nulls")) {
            if (tokens.peek().matches("first")) {
                throw tokens.peek()
                        .span()
                        .createError(
                                "missing values are always last",
                                "To put them first, add the key " + expr.span().getText()
                                        + " is not null before this one.");
            }
            tokens.expect("last");
        }
        return new ListItem(expr, null, isDescending, locale);
    }
}
