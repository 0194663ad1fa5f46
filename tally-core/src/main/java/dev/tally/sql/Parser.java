package dev.tally.sql;

import dev.tally.type.LogicalType;
import dev.tally.util.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// Parses SQL expressions by precedence climbing. Only operators are reserved, so a column may be named `count`, `date`
/// or `end`. No operand is duplicated in the tree, so traversal is linear in the source length.
public final class Parser {
    /// The calls that stand for `:name`, `current_date`, `* exclude (...)` and a [WindowCall]. The planner replaces
    /// them.
    public static final String PARAMETER = "_parameter";

    public static final String CURRENT_DATE = "_current_date";
    public static final String EXCLUDE = "_exclude";
    public static final String WINDOW = "_over";

    /// The call that stands for an interval, with alternating amounts and units as its arguments.
    public static final String INTERVAL = "_interval";

    /// The name of the hidden column that `filename()` reads. As a column, its value is kept through joins.
    public static final String FILENAME_COLUMN = "filename()";

    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int COMPARE = 4;
    private static final int CONCATENATE = 5;
    private static final int ADD = 6;
    private static final int MULTIPLY = 7;
    private static final int SIGN = 8;

    private final TokenStream tokens;
    private final boolean isTemplate;
    private int depth;

    Parser(TokenStream tokens, boolean isTemplate) {
        this.isTemplate = isTemplate;
        this.tokens = tokens;
    }

    /// Parses one expression.
    public static Expr parseExpression(String source) {
        return new Parser(new TokenStream(source), false).parseToEnd();
    }

    /// Parses one expression that may call internal functions.
    static Expr parseTemplate(String source) {
        return new Parser(new TokenStream(source), true).parseToEnd();
    }

    private Expr parseToEnd() {
        Expr expr = parseExpression(OR);
        tokens.expectEnd();
        return expr;
    }

    Expr parseOperand() {
        return parseExpression(OR);
    }

    private Expr parseExpression(int minPrecedence) {
        if (++depth > Limits.MAX_EXPRESSION_DEPTH) {
            throw Expr.createDepthError(tokens.peek().span());
        }
        Expr left = parseUnary();
        for (int precedence = peekPrecedence(); precedence >= minPrecedence; precedence = peekPrecedence()) {
            left = Expr.checkDepth(
                    precedence == COMPARE ? parseComparison(left) : parseBinaryOperation(left, precedence));
        }
        depth--;
        return left;
    }

    private int peekPrecedence() {
        Token token = tokens.peek();
        if (token.kind() != Token.Kind.WORD && token.kind() != Token.Kind.SYMBOL) {
            return 0;
        }
        return switch (token.text().toLowerCase(Locale.ROOT)) {
            case "or" -> OR;
            case "and" -> AND;
            case "=", "==", "!=", "<>", "<", "<=", ">", ">=", "is", "in", "between", "like", "ilike", "not" -> COMPARE;
            case "||" -> CONCATENATE;
            case "+", "-" -> ADD;
            case "*", "/", "%" -> MULTIPLY;
            default -> 0;
        };
    }

    private Expr parseBinaryOperation(Expr left, int precedence) {
        String operator = tokens.next().text().toLowerCase(Locale.ROOT);
        List<Expr> operands = new ArrayList<>(List.of(left, parseExpression(precedence + 1)));
        while (precedence <= AND && tokens.tryConsume(operator)) {
            operands.add(parseExpression(precedence + 1));
        }
        return tokens.createCall(operator, left.span(), operands);
    }

    private Expr parseComparison(Expr left) {
        SourceSpan start = left.span();
        boolean isNullTest = tokens.tryConsume("is");
        boolean negated = tokens.tryConsume("not");
        Expr predicate;
        if (isNullTest && tokens.tryConsume("distinct")) {
            tokens.expect("from");
            predicate = tokens.createCall("_is_distinct", start, List.of(left, parseExpression(CONCATENATE)));
        } else if (isNullTest) {
            tokens.expect("null");
            predicate = tokens.createCall("is null", start, List.of(left));
        } else if (tokens.tryConsume("between")) {
            Expr low = parseExpression(CONCATENATE);
            tokens.expect("and");
            predicate = tokens.createCall("_between", start, List.of(left, low, parseExpression(CONCATENATE)));
        } else if (tokens.tryConsume("in")) {
            tokens.expect("(");
            List<Expr> operands = parseArguments();
            operands.addFirst(left);
            predicate = tokens.createCall("_in", start, operands);
        } else if (tokens.peek().matches("like") || tokens.peek().matches("ilike") || !negated) {
            String operator = tokens.next()
                    .text()
                    .toLowerCase(Locale.ROOT)
                    .replace("==", "=")
                    .replace("<>", "!=");
            List<Expr> operands = new ArrayList<>(List.of(left, parseExpression(CONCATENATE)));
            if (operator.endsWith("like") && tokens.tryConsume("escape")) {
                operands.add(parseExpression(CONCATENATE));
            }
            predicate = tokens.createCall(operator, start, operands);
        } else {
            throw tokens.peek().span().createError("expected in, between, like or ilike after not");
        }
        return negated ? tokens.createCall("not", start, List.of(predicate)) : predicate;
    }

    Expr parseUnary() {
        SourceSpan start = tokens.peek().span();
        if (tokens.tryConsume("not")) {
            return tokens.createCall("not", start, List.of(parseExpression(NOT)));
        }
        if (tokens.tryConsume("-") || tokens.tryConsume("+")) {
            String sign = tokens.getPrevious().text();
            Expr operand = parseExpression(SIGN);
            return tokens.createCall(sign, start, List.of(new Expr.Literal(LogicalType.NUMBER, "0", start), operand));
        }
        Expr operand = parsePrimary();
        while (tokens.tryConsume("::")) {
            operand = Expr.checkDepth(new SpecialFormParser(this, tokens).parseType("cast", operand));
        }
        return operand;
    }

    Expr parsePrimary() {
        SourceSpan start = tokens.peek().span();
        if (tokens.tryConsume("(")) {
            Expr inner = parseExpression(OR);
            tokens.expect(")");
            // The span includes the parentheses, because its text is the default column name.
            return switch (inner) {
                case Expr.Call call -> tokens.createCall(call.function(), start, call.arguments());
                case Expr.Identifier name -> new Expr.Identifier(name.name(), start.extendTo(tokens.getPreviousSpan()));
                case Expr.Literal literal ->
                    new Expr.Literal(literal.type(), literal.text(), start.extendTo(tokens.getPreviousSpan()));
                default -> inner;
            };
        }
        if (tokens.tryConsume(":")) {
            return tokens.createCall(PARAMETER, start, List.of(Expr.createTextLiteral(tokens.expectName(), start)));
        }
        Token token = tokens.peek();
        if (token.kind() == Token.Kind.END || token.kind() == Token.Kind.SYMBOL) {
            throw start.createError("a value is missing here");
        }
        tokens.next();
        return switch (token.kind()) {
            case NUMBER -> new Expr.Literal(LogicalType.NUMBER, token.text(), start);
            case STRING -> Expr.createTextLiteral(token.text(), start);
            case WORD -> parseWord(token);
            default -> new Expr.Identifier(token.text(), start);
        };
    }

    private Expr parseWord(Token token) {
        String lower = token.text().toLowerCase(Locale.ROOT);
        if (token.matches("case") && (!isAtOperandEnd() || isAtPrefixedSubject())) {
            return parseCase(token.span());
        }
        Expr specialForm = switch (lower) {
            case "cast", "try_cast", "extract", "interval" -> new SpecialFormParser(this, tokens).tryParse(token);
            default -> null;
        };
        if (specialForm != null) {
            return specialForm;
        }
        if (tokens.tryConsume("(")) {
            Expr function = parseFunctionCall(lower, token.span());
            return tokens.tryConsume("over") ? new WindowParser(this, tokens).parseWindow(function) : function;
        }
        if ((token.matches("date") || token.matches("timestamp"))
                && tokens.peek().kind() == Token.Kind.STRING) {
            return tokens.createCall(
                    token.matches("date") ? "_date_literal" : "_timestamp_literal",
                    token.span(),
                    List.of(parsePrimary()));
        }
        return switch (lower) {
            case "null" -> new Expr.Null(token.span());
            case "current_date" -> tokens.createCall(CURRENT_DATE, token.span(), List.of());
            case "true", "false" -> new Expr.Literal(LogicalType.BOOLEAN, lower, token.span());
            default -> new Expr.Identifier(token.text(), token.span());
        };
    }

    /// Returns whether the next token can only follow an operand, in which case the preceding `case` is a column name.
    private boolean isAtOperandEnd() {
        return peekPrecedence() > 0
                || tokens.peek().kind() == Token.Kind.END
                || Stream.of(",", ")", "as", "asc", "desc", "collate").anyMatch(tokens.peek()::matches);
    }

    /// Returns whether the next operator is the prefix of a subject, as in `case -n when`.
    private boolean isAtPrefixedSubject() {
        return Stream.of("-", "+", "not").anyMatch(tokens.peek()::matches)
                && tokens.findAtSameDepth("when", "then", "else", "case", ",").matches("when");
    }

    private Expr parseFunctionCall(String name, SourceSpan start) {
        if ((name.startsWith("_") && !isTemplate) || name.equals("filter") || name.equals("distinct")) {
            throw start.createError("there is no function " + name);
        }
        if (name.equals("filename")) {
            tokens.expect(")");
            return new Expr.Identifier(FILENAME_COLUMN, start.extendTo(tokens.getPreviousSpan()));
        }
        List<Expr> arguments;
        if (tokens.tryConsume("*")) {
            arguments = List.of(new Expr.Star(tokens.getPreviousSpan()));
            tokens.expect(")");
        } else if (tokens.tryConsume("distinct")) {
            arguments = List.of(tokens.createCall("distinct", tokens.getPreviousSpan(), parseArguments()));
        } else {
            arguments = tokens.tryConsume(")") ? List.of() : parseArguments();
        }
        Expr call = tokens.createCall(name, start, arguments);
        if (!tokens.tryConsume("filter")) {
            return call;
        }
        tokens.expect("(");
        tokens.expect("where");
        Expr condition = parseExpression(OR);
        tokens.expect(")");
        return tokens.createCall("filter", start, List.of(call, condition));
    }

    List<Expr> parseArguments() {
        List<Expr> arguments = new ArrayList<>();
        do {
            arguments.add(parseExpression(OR));
        } while (tokens.tryConsume(","));
        tokens.expect(")");
        return arguments;
    }

    /// Returns `case(condition, value, ..., otherwise)`, or `_case_of(subject, match, value, ..., otherwise)`.
    private Expr parseCase(SourceSpan start) {
        boolean hasSubject = !tokens.peek().matches("when");
        List<Expr> arguments = new ArrayList<>(hasSubject ? List.of(parseExpression(OR)) : List.of());
        tokens.expect("when");
        do {
            arguments.add(parseExpression(OR));
            tokens.expect("then");
            arguments.add(parseExpression(OR));
        } while (tokens.tryConsume("when"));
        arguments.add(tokens.tryConsume("else") ? parseExpression(OR) : new Expr.Null(start));
        tokens.expect("end");
        return tokens.createCall(hasSubject ? "_case_of" : "case", start, arguments);
    }
}
