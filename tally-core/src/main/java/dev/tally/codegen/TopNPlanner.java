package dev.tally.codegen;

import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.sql.Expr;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Plans a generated filter for a top-N. It defers every row in which the sink could find an error or a new fact, so
/// that the other rows can be dropped or passed on later.
final class TopNPlanner {
    private final ExpressionTranslator translator;

    TopNPlanner(ExpressionTranslator translator) {
        this.translator = translator;
    }

    /// Returns null if some expression has no translation.
    @Nullable
    LoopPlan plan(RankingSpec spec) {
        List<Expr> inputs = new ArrayList<>(spec.payloadColumns());
        List<LoopPlan.Key> keys = new ArrayList<>();
        for (SortKey key : spec.partitionKeys()) {
            if (key.role() != SortKey.Role.RAW_TEXT_TIE_BREAK && !addPartitionKey(key, keys)) {
                return null;
            }
            inputs.add(key.value());
        }
        int keyWordCount = LoopPlan.countWords(keys);
        Node score = translateScore(spec.sortKeys().getFirst());
        if (score == null || keyWordCount > LoopPlan.MAX_KEY_WORDS) {
            return null;
        }
        keys.add(new LoopPlan.ComputedKey(score));
        keys.add(new LoopPlan.ComputedKey(Node.RecordIndex.INSTANCE));
        for (SortKey key : SortKey.concatenate(spec.sortKeys(), spec.tieBreakKeys())) {
            if (!requireValidKey(key)) {
                return null;
            }
            inputs.add(key.value());
        }
        for (Expr column : spec.payloadColumns()) {
            if (!requireValid(column)) {
                return null;
            }
        }
        TopNPlan sink = createSink(keyWordCount, (int) spec.limit(), inputs);
        return sink.fields().contains(-1) ? null : translator.createPlan(keys, sink);
    }

    private TopNPlan createSink(int keyWordCount, int limit, List<Expr> inputs) {
        SortedMap<Integer, Integer> fieldsByColumn = new TreeMap<>();
        for (Expr input : Expr.listSubexpressions(inputs)) {
            if (input instanceof Expr.ColumnReference column) {
                fieldsByColumn.put(column.index(), translator.findField(column));
            }
        }
        return new TopNPlan(
                keyWordCount, limit, List.copyOf(fieldsByColumn.keySet()), List.copyOf(fieldsByColumn.values()));
    }

    /// Equal words must imply one partition, which a computed text does only if the partition is its group key.
    private boolean addPartitionKey(SortKey key, List<LoopPlan.Key> keys) {
        Expr groupKey = key.findGroupKey();
        Expr value = groupKey != null || translator.getType(key.value()).isText() ? groupKey : key.value();
        LoopPlan.Key translated =
                value != null && key.role() == SortKey.Role.IMPLICIT ? translator.translateKey(value) : null;
        return translated != null && keys.add(translated);
    }

    private @Nullable Node translateScore(SortKey key) {
        if (RowFunctions.getPositionBytes(key.value()) > 0) {
            Node latest = new Node.Constant(Long.MAX_VALUE, 0);
            return key.descending()
                    ? null
                    : new Node.Arithmetic(Opcode.LSUB, latest, Node.Position.INSTANCE, 0, Node.MAX_BITS);
        }
        WideNode number = translator.translateNumberKey(key);
        if (number == null) {
            return null;
        }
        List<Node> arguments = List.of(
                number.createRequiredValue(),
                number.createScale(),
                key.descending() ? Node.Constant.TRUE : Node.Constant.FALSE);
        return new Node.Call(SortKeyEncoder.class, "computeScore", "(JIZ)J", arguments, Node.MAX_BITS);
    }

    private boolean requireValidKey(SortKey key) {
        if (key.role() != SortKey.Role.EXPLICIT) {
            return requireValid(key.value());
        }
        WideNode number = translator.translateNumberKey(key);
        return translator.requireValue(
                number != null ? number.createRequiredValue() : translator.translateSortKey(key));
    }

    private boolean requireValid(Expr expr) {
        if (!(expr instanceof Expr.Call) || RowFunctions.getPositionBytes(expr) > 0) {
            return true;
        }
        WideNode number = translator.isNumeric(expr) ? translator.wideNumbers.translate(expr) : null;
        return translator.requireValue(
                number != null
                        ? number.low().value()
                        : translator.translateComputedKey(expr) instanceof LoopPlan.ComputedKey key
                                ? key.value()
                                : null);
    }
}
