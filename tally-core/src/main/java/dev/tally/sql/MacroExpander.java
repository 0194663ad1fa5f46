package dev.tally.sql;

import java.util.List;

/// Expands macros, which define a function or aggregate in the expression language. Only macros may call internal
/// functions, whose names start with an underscore.
public final class MacroExpander {
    private MacroExpander() {}

    /// Returns `template` with `x`, `y` and `z` replaced by `arguments`. Errors are reported at `span`.
    public static Expr expand(String template, SourceSpan span, List<Expr> arguments) {
        return substitute(Parser.parseTemplate(template), span, arguments);
    }

    private static Expr substitute(Expr expr, SourceSpan span, List<Expr> arguments) {
        if (expr instanceof Expr.Call call) {
            return new Expr.Call(
                    call.function(),
                    call.mapArguments(argument -> substitute(argument, span, arguments))
                            .arguments(),
                    span);
        }
        return expr instanceof Expr.Identifier name ? arguments.get(name.name().charAt(0) - 'x') : expr;
    }
}
