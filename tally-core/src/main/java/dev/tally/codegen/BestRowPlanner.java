package dev.tally.codegen;

import dev.tally.expression.RowCandidate;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Plans the aggregates that select a row, such as `first`, `arg_max` and the `min` of dates. Their state is a score
/// and the raw fields of the row that has it, from which the vectorized path later encodes the candidate.
final class BestRowPlanner {
    /// A wider state costs more to copy for each row than the vectorized path does.
    private static final int MAX_ROW_WORDS = 24;

    private final ExpressionTranslator translator;
    private final List<LoopPlan.Key> keys;
    private final Map<Integer, Node.@Nullable Lookup> datesByColumn = new HashMap<>();
    private final Map<Integer, List<Node>> wordsByField = new HashMap<>();

    /// @param keys those of the aggregation, which must be complete before a state is planned
    BestRowPlanner(ExpressionTranslator translator, List<LoopPlan.Key> keys) {
        this.keys = keys;
        this.translator = translator;
    }

    /// Returns the state for the least of `candidate`, or null if it has no translation.
    AggregationPlan.@Nullable State planState(Expr.Call candidate) {
        boolean isByPosition = candidate.function().equals("_candidate_by_position");
        List<LoopPlan.FieldKey> fields = translateFields(candidate.arguments().subList(0, isByPosition ? 1 : 2));
        if (fields == null || !translator.canDecodeValues()) {
            return null;
        }
        Node score = isByPosition
                ? Node.Position.INSTANCE
                : translateScore(fields.getLast().column());
        if (score == null
                || (fields.size() > 1 && !requirePresent(fields.getFirst().column()))) {
            return null;
        }
        return createState(
                fields,
                score,
                ((Expr.Literal) candidate.arguments().getLast()).text().equals("desc"));
    }

    /// The same for a whole row, whose order must be one column and then the position.
    AggregationPlan.@Nullable State planState(RowCandidate candidate) {
        List<SortKey> order = candidate.order();
        if (order.size() != 2
                || !(order.getFirst().value() instanceof Expr.ColumnReference column)
                || order.getFirst().role() != SortKey.Role.EXPLICIT
                || order.getFirst().locale() != null
                || RowFunctions.getPositionBytes(order.getLast().value()) == 0
                || !translator.canDecodeValues()) {
            return null;
        }
        List<Expr> columns = new ArrayList<>(List.of(column));
        for (Expr carried : candidate.columns()) {
            if (RowFunctions.getPositionBytes(carried) == 0) {
                columns.add(carried);
            }
        }
        List<LoopPlan.FieldKey> fields = translateFields(columns);
        Node score = fields == null ? null : translateScore(column);
        AggregationPlan.State state = fields == null || score == null
                ? null
                : createState(fields, score, order.getFirst().descending());
        return state != null && state.getWordCount() <= MAX_ROW_WORDS ? state : null;
    }

    private AggregationPlan.State createState(List<LoopPlan.FieldKey> fields, Node score, boolean isDescending) {
        List<Integer> keyOffsets = new ArrayList<>();
        List<Node> words = new ArrayList<>(List.of(Node.Position.INSTANCE));
        for (LoopPlan.FieldKey field : fields) {
            int keyIndex = findField(keys, field);
            keyOffsets.add(keyIndex < 0 ? -1 : LoopPlan.countWords(keys.subList(0, keyIndex)));
            if (keyIndex < 0) {
                words.addAll(findOrCreateWords(field.field()));
            }
        }
        return new AggregationPlan.State(
                isDescending ? AggregationPlan.StateKind.MAX : AggregationPlan.StateKind.MIN,
                NullableNode.ofPresent(score),
                new AggregationPlan.BestRow(fields, keyOffsets, words));
    }

    /// Returns the index of the element of `candidates` that has the column of `field`, or -1.
    private static int findField(List<? extends LoopPlan.Key> candidates, LoopPlan.FieldKey field) {
        for (int index = 0; index < candidates.size(); index++) {
            if (candidates.get(index) instanceof LoopPlan.FieldKey other
                    && other.column().index() == field.column().index()) {
                return index;
            }
        }
        return -1;
    }

    /// Returns the distinct fields of `arguments`, or null unless each is a column.
    private @Nullable List<LoopPlan.FieldKey> translateFields(List<Expr> arguments) {
        List<LoopPlan.FieldKey> fields = new ArrayList<>();
        for (Expr argument : arguments) {
            if (!(argument instanceof Expr.ColumnReference column
                    && translator.translateKey(column) instanceof LoopPlan.FieldKey field)) {
                return null;
            }
            if (findField(fields, field) < 0) {
                fields.add(field);
            }
        }
        return fields;
    }

    private List<Node> findOrCreateWords(Node.RawField field) {
        List<Node> words = wordsByField.get(field.field());
        if (words == null) {
            words = new ArrayList<>();
            for (int index = 0; index < field.wordCount(); index++) {
                words.add(new Node.RawWord(field, index));
            }
            wordsByField.put(field.field(), words);
        }
        return words;
    }

    private @Nullable Node translateScore(Expr.ColumnReference column) {
        Node number = translator.translate(column);
        return number != null ? number : translateDate(column);
    }

    /// Defers the rows in which `column` is missing, because they have no candidate.
    private boolean requirePresent(Expr.ColumnReference column) {
        WideNode number = translator.translateRequired(column);
        return translator.requireValue(
                number != null
                        ? number.createRequiredValue()
                        : translator.translateInteger("if(x is null, null, 1)", column));
    }

    /// Defers the rows in which `column` does not sort as a date. Returns false unless it is a column of dates.
    boolean requireDate(Expr.ColumnReference column) {
        return translator.requireValue(translateDate(column));
    }

    private Node.@Nullable Lookup translateDate(Expr.ColumnReference column) {
        if (translator.hasDates(column) && !datesByColumn.containsKey(column.index())) {
            datesByColumn.put(
                    column.index(),
                    translator.translateInteger("if(_try_number(x) is null, _try_date(x), null)", column));
        }
        return datesByColumn.get(column.index());
    }
}
