package dev.tally.stage;

import static java.util.Objects.requireNonNull;

import dev.tally.exchange.Exchange;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.DuplicateFilter;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.ColumnValidator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.RowCandidate;
import dev.tally.expression.SortKey;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Keeps the first row of each key, as a hash aggregation whose state is the least [RowCandidate]. Where `position`
/// gives the order, a [DuplicateFilter] drops most other rows before they are encoded.
///
/// @param order keys that no two rows share
/// @param position null, or non-negative integers that never decrease along `order`
/// @param types of `columns`
public record DistinctOperator(
        List<Expr> keys, List<SortKey> order, @Nullable Expr position, List<Expr> columns, List<LogicalType> types)
        implements ExchangeOperator {
    private static final List<LogicalType> STATE_TYPES = List.of(LogicalType.TEXT, LogicalType.TEXT);
    private static final int KEY_CHANNEL = 0;
    private static final int ROW_CHANNEL = 1;

    private Expr createCandidate() {
        return new RowCandidate(order, columns).toExpression();
    }

    private AggregateOperator createAggregation() {
        SourceSpan span = SourceSpan.of("distinct");
        Expr key = new Expr.ColumnReference(KEY_CHANNEL, LogicalType.TEXT, "key", span);
        Expr row = new Expr.ColumnReference(ROW_CHANNEL, LogicalType.TEXT, "row", span);
        return position == null ? createAggregation(keys, createCandidate()) : createAggregation(List.of(key), row);
    }

    private static AggregateOperator createAggregation(List<Expr> groupKeys, Expr candidate) {
        return new AggregateOperator(List.of(new AggregationSpec(
                groupKeys,
                List.of(new AggregationSpec.AccumulatorSpec(AggregationSpec.AccumulatorKind.LEAST, candidate)),
                List.of(),
                List.of())));
    }

    @Override
    public Distribution getDistribution() {
        return createAggregation().getDistribution();
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        Function<ExpressionCompiler, SinkOperator> aggregations =
                createAggregation().open(context);
        return position == null
                ? aggregations
                : compiler -> new FilteringSink(
                        this, compiler, aggregations.apply(context.createCompiler()), context.budget());
    }

    @Override
    public RankingSpec describeRequiredRows() {
        List<SortKey> partitionKeys = new ArrayList<>();
        for (Expr key : keys) {
            partitionKeys.add(SortKey.ascending(Expr.createCall("_key", key)));
        }
        return new RankingSpec(partitionKeys, order, List.of(), columns, 1, false, true);
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        BatchSource groups = createAggregation().createSource(records, context);
        int rowChannel = position == null ? keys.size() : ROW_CHANNEL;
        return (consumers, ordered) -> groups.run(
                () -> new DecodingConsumer(
                        rowChannel, new MaterializedBatch(types, context.capacity()), consumers.get()),
                ordered);
    }

    private static final class FilteringSink implements SinkOperator {
        private final GroupKeyEncoder keyEncoder;
        private final ExpressionEvaluator position;
        private final ExpressionEvaluator candidates;
        private final ColumnValidator validator;
        private final DuplicateFilter filter;

        private final MaterializedBatch states;
        private final SinkOperator aggregation;
        private BytesVector keys = new BytesVector(0);

        FilteringSink(
                DistinctOperator operator, ExpressionCompiler compiler, SinkOperator aggregation, MemoryBudget budget) {
            this.aggregation = aggregation;
            keyEncoder = new GroupKeyEncoder(compiler, operator.keys);
            position = compiler.compile(requireNonNull(operator.position));
            candidates = compiler.compile(operator.createCandidate());
            validator = new ColumnValidator(compiler, operator.columns);
            filter = new DuplicateFilter(compiler.getCapacity(), budget);

            states = new MaterializedBatch(STATE_TYPES, compiler.getCapacity());
        }

        @Override
        public void prepare(SelectionVector rows) {
            keys = keyEncoder.encode(rows);
            validator.validate(rows);
        }

        @Override
        public void add(SelectionVector input) {
            SelectionVector rows = filter.selectFirstRows(keys, position.evaluateDecimal(input).unscaledValues, input);
            if (rows.count > 0) {
                addRows(rows);
            }
        }

        @Override
        public void addFiltered(SelectionVector rows, int partitionCount) {
            prepare(rows);
            addRows(rows);
        }

        private void addRows(SelectionVector rows) {
            states.columns[ROW_CHANNEL] = candidates.evaluate(rows);
            // The keys are normalized already, and their separators are not valid UTF-8.
            BytesVector stateKeys = ((BytesVector) states.columns[KEY_CHANNEL]).shareBytes(keys);
            System.arraycopy(keys.offsets, 0, stateKeys.offsets, 0, rows.getEndIndex());
            System.arraycopy(keys.lengths, 0, stateKeys.lengths, 0, rows.getEndIndex());
            stateKeys.setNfc(true);
            states.clear();
            SelectionVector stateRows = states.selectFirst(rows.getEndIndex()).select(rows.rowIndexes, rows.count);
            aggregation.prepare(stateRows);
            aggregation.add(stateRows);
        }

        @Override
        public void finish() {
            aggregation.finish();
        }
    }

    private record DecodingConsumer(int rowChannel, MaterializedBatch output, BatchConsumer downstream)
            implements BatchConsumer {
        @Override
        public void accept(SelectionVector groups) {
            BytesVector rows = (BytesVector) groups.batch.getColumn(rowChannel, groups);
            int[] cursors = new int[groups.count];
            for (int i = 0; i < groups.count; i++) {
                cursors[i] = RowCandidate.getColumnsOffset(rows, groups.getRow(i));
            }
            output.clear();
            for (Vector column : output.columns) {
                VectorSerde.read(rows.bytes, cursors, groups.count, column);
            }
            downstream.accept(output.selectFirst(groups.count));
        }

        @Override
        public void finish() {
            downstream.finish();
        }
    }
}
