package dev.tally.codegen;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Translates a group key that chooses among constant labels, as a `case` of texts or a condition does, to the label's
/// index in a [KeyDictionary].
final class LabelTranslator {
    private final ExpressionTranslator translator;
    private final KeyDictionary dictionary;

    LabelTranslator(ExpressionTranslator translator, KeyDictionary dictionary) {
        this.translator = translator;
        this.dictionary = dictionary;
    }

    /// Returns null if `key` is no such choice, or if a condition has no translation.
    @Nullable
    Node translate(Expr key) {
        if (translator.getType(key) == LogicalType.BOOLEAN) {
            return translator.select(key, addLabel("true"), addLabel("false"));
        }
        return key instanceof Expr.Call call
                        && (call.function().equals("case") || call.function().equals("if"))
                        && call.arguments().size() % 2 == 1
                        && translator.tryVisit(call)
                ? translateBranches(call.arguments())
                : null;
    }

    /// @param arguments pairs of a condition and a label, and then the default label
    private @Nullable Node translateBranches(List<Expr> arguments) {
        if (arguments.size() > 1) {
            return translator.select(
                    arguments.getFirst(),
                    translateBranches(arguments.subList(1, 2)),
                    translateBranches(arguments.subList(2, arguments.size())));
        }
        if (arguments.getFirst() instanceof Expr.Literal literal && literal.type() == LogicalType.TEXT) {
            return addLabel(Identifiers.normalizeNfc(literal.text()));
        }
        return arguments.getFirst() instanceof Expr.Null ? addLabel("") : null;
    }

    private Node addLabel(String label) {
        return new Node.Constant(dictionary.add(SwarBytes.toPaddedArray(label)), 0);
    }
}
