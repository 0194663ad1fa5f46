package dev.tally.planner.tree;

import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Formats a plan for `--explain`: one node on each line, with its sources indented below it.
public final class PlanText {
    /// The label of a position column.
    public static final String ROW_ORDER = "row order";

    private PlanText() {}

    public static List<String> formatTree(OutputNode root) {
        List<String> lines = new ArrayList<>();
        lines.add("Write" + (root.path() == null ? "" : " to each row's file")
                + formatKeys(", ordered by ", root.order()));
        appendNode(root.source(), "  ", new HashSet<>(), lines);
        return lines;
    }

    private static void appendNode(PlanNode node, String indent, Set<Integer> shownSpools, List<String> lines) {
        String description = node.describe();
        if (!description.isEmpty()) {
            lines.add(indent + description);
        }
        if (!(node instanceof SpoolNode spool) || shownSpools.add(spool.id())) {
            for (PlanNode source : node.getSources()) {
                appendNode(source, description.isEmpty() ? indent : indent + "  ", shownSpools, lines);
            }
        }
    }

    static String formatExpressions(List<? extends Expr> expressions) {
        Set<String> texts = new LinkedHashSet<>();
        for (Expr expression : expressions) {
            texts.add(expression.span().getText());
        }
        return String.join(", ", texts);
    }

    /// Returns `prefix` and the keys, or nothing if there are none.
    static String formatKeys(String prefix, List<SortKey> keys) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (SortKey key : keys) {
            String text = key.value().span().getText();
            texts.putIfAbsent(text, text + (key.descending() ? " desc" : ""));
        }
        return keys.isEmpty() ? "" : prefix + String.join(", ", texts.values());
    }
}
