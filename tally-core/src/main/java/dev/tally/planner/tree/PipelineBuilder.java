package dev.tally.planner.tree;

import static java.util.Objects.requireNonNull;

import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.stage.CounterOperator;
import dev.tally.stage.ExchangeOperator;
import dev.tally.stage.Operator;
import dev.tally.stage.PipelineSpec;
import dev.tally.stage.SemiJoinOperator;
import dev.tally.stage.Stage;
import dev.tally.stage.StageChain;
import dev.tally.stage.StageOutput;
import dev.tally.type.LogicalType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A chain of stages whose last pipeline is still open. It knows each available column as an expression over the
/// channels of the current batch, so projections need no operator, and stay lazy.
public final class PipelineBuilder {
    private final StageChain.Input input;
    private final long inputBytes;
    private final List<Stage> stages = new ArrayList<>();
    /// Each wraps the rest of the stage in an operator that emits batches of another layout, innermost first.
    private final Deque<UnaryOperator<PipelineSpec>> enclosing = new ArrayDeque<>();

    private final List<PipelineSpec.Branch> branches = new ArrayList<>();
    private final List<Expr> filters = new ArrayList<>();
    private final Map<Integer, Expr> layout = new HashMap<>();
    private final IdentityHashMap<Expr, Expr> boundCalls = new IdentityHashMap<>();
    private final List<Expr.ColumnReference> origins = new ArrayList<>();
    private @Nullable List<SortKey> order;
    private long broadcastBytes;
    private int aggregationCount;
    private boolean hasCounters;
    private boolean hasSemiJoin;

    /// @param inputBytes -1 if it is unknown
    PipelineBuilder(StageChain.Input input, long inputBytes) {
        this.input = input;
        this.inputBytes = inputBytes;
    }

    long getInputBytes() {
        return inputBytes;
    }

    /// Whether the current batches come straight from a table scan, and have not passed a join.
    boolean isScanning() {
        return input instanceof StageChain.TableInput && stages.isEmpty() && enclosing.isEmpty() && !hasSemiJoin;
    }

    /// The keys, over column ids, by which rows arrive; null if they arrive in no defined order.
    @Nullable
    List<SortKey> getOrder() {
        return order;
    }

    /// Whether rows arrive in exactly the order of `keys`.
    boolean isOrderedBy(List<SortKey> keys) {
        if (order == null || order.size() != keys.size()) {
            return false;
        }
        ExpressionInterner interner = new ExpressionInterner();
        for (int index = 0; index < order.size(); index++) {
            SortKey actual = order.get(index);
            SortKey expected = keys.get(index);
            if (actual.role() != expected.role()
                    || actual.descending() != expected.descending()
                    || interner.getId(actual.value()) != interner.getId(expected.value())) {
                return false;
            }
        }
        return true;
    }

    void setOrder(@Nullable List<SortKey> keys) {
        order = keys;
    }

    void define(Expr.ColumnReference column, Expr overChannels) {
        layout.put(column.index(), overChannels);
    }

    /// Binds this instance of `call`, wherever it occurs, to a channel that already has its value.
    void defineCall(Expr call, Expr channel) {
        boundCalls.put(call, channel);
    }

    /// Makes `columns` available as consecutive channels.
    void defineChannels(List<Expr.ColumnReference> columns, int firstChannel) {
        for (int index = 0; index < columns.size(); index++) {
            define(columns.get(index), columns.get(index).withIndex(firstChannel + index));
        }
    }

    /// Rewrites an expression over column ids as one over channels.
    Expr bind(Expr expression) {
        return Expr.replaceColumns(expression, boundCalls, this::bindColumn);
    }

    /// Text keeps the span of the reference, so that a hint names it as the step that parses it must.
    private Expr bindColumn(Expr.ColumnReference column) {
        return switch (requireNonNull(layout.get(column.index()), column.label())) {
            case Expr.ColumnReference channel when column.type().isText() -> channel.withSpan(column.span());
            case Expr.Call call
            when column.type().isText() ->
                new Expr.Call(call.function(), call.arguments(), column.span(), call.depth());
            case Expr other -> other;
        };
    }

    List<Expr> bind(List<? extends Expr> expressions) {
        List<Expr> bound = new ArrayList<>();
        for (Expr expression : expressions) {
            bound.add(bind(expression));
        }
        return bound;
    }

    List<SortKey> bindKeys(List<SortKey> keys) {
        List<SortKey> bound = new ArrayList<>();
        for (SortKey key : keys) {
            bound.add(key.withValue(bind(key.value())));
        }
        return bound;
    }

    /// The available columns that must pass through the next operator.
    List<Expr.ColumnReference> selectColumns(ColumnSet required) {
        List<Expr.ColumnReference> columns = new ArrayList<>();
        for (Expr.ColumnReference column : required.with(origins).getColumns()) {
            if (layout.containsKey(column.index())) {
                columns.add(column);
            }
        }
        return columns;
    }

    static List<LogicalType> getTypes(List<Expr.ColumnReference> columns) {
        List<LogicalType> types = new ArrayList<>();
        for (Expr.ColumnReference column : columns) {
            types.add(column.type());
        }
        return types;
    }

    /// The columns that identify each joined row's input rows. They pass through every operator but an aggregation.
    List<Expr.ColumnReference> getOrigins() {
        return origins;
    }

    void addFilter(Expr condition) {
        filters.add(bind(condition));
    }

    void addCounter(CounterOperator counter) {
        addBranch(counter);
        addAggregations(counter.groupings().size());
        hasCounters = true;
    }

    void addSemiJoin(SemiJoinOperator join) {
        addBranch(join);
        hasSemiJoin = true;
    }

    void addAggregations(int count) {
        aggregationCount += count;
    }

    /// Reserves memory for a hash table of this stage, unless its tables would then exceed `limit`.
    boolean tryReserveBroadcast(long byteCount, long limit) {
        boolean fits = broadcastBytes + byteCount <= limit;
        broadcastBytes += fits ? byteCount : 0;
        return fits;
    }

    /// Reserves memory for a hash table that is already known to fit the limit by itself.
    void reserveBroadcast(long byteCount) {
        broadcastBytes += byteCount;
    }

    private void addBranch(Operator operator) {
        branches.add(new PipelineSpec.Branch(List.copyOf(filters), operator));
        filters.clear();
    }

    /// Adds an operator that passes batches of a new layout to the rest of the stage. No column is available
    /// afterwards.
    void addTransform(Function<PipelineSpec, Operator> createOperator) {
        List<PipelineSpec.Branch> before = List.copyOf(branches);
        List<Expr> conditions = List.copyOf(filters);
        List<Expr> originColumns = bind(origins);
        enclosing.push(downstream -> {
            List<PipelineSpec.Branch> all = new ArrayList<>(before);
            all.add(new PipelineSpec.Branch(conditions, createOperator.apply(downstream)));
            return new PipelineSpec(all, originColumns);
        });
        clearLayout();
    }

    /// Ends the stage, and starts one that reads the operator's result. No column is available afterwards.
    void addExchange(ExchangeOperator operator) {
        endStage(operator);
    }

    StageChain finish(StageOutput output, ColumnAllocator allocator) {
        endStage(output);
        return new StageChain(input, List.copyOf(stages), allocator.getBatchCapacity(), allocator.getLiteralFormat());
    }

    private void endStage(StageOutput output) {
        addBranch(output);
        PipelineSpec pipeline = new PipelineSpec(List.copyOf(branches), bind(origins));
        while (!enclosing.isEmpty()) {
            pipeline = enclosing.pop().apply(pipeline);
        }
        stages.add(new Stage(pipeline, output, aggregationCount, hasCounters));
        clearLayout();
        order = null;
        broadcastBytes = aggregationCount = 0;
        hasCounters = false;
    }

    private void clearLayout() {
        branches.clear();
        filters.clear();
        layout.clear();
        boundCalls.clear();
    }
}
