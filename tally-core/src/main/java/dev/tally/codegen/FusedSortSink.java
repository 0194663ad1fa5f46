package dev.tally.codegen;

import static java.util.Objects.requireNonNull;

import dev.tally.exchange.RecordBlock;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.output.DelimitedFormat;
import dev.tally.exec.sort.SortSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.type.Decimals;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Encodes the keys and formats the fields of a [SortSink] in one generated loop, for rows that an earlier stage has
/// produced, such as groups. Their expressions are evaluated as vectors, and unusual rows are deferred to the sink.
public final class FusedSortSink implements SinkOperator {
    /// Fewer rows are formatted sooner than a loop is generated.
    private static final int MIN_ROWS = 8192;

    private final SortSink sink;
    private final DelimitedFormat format;
    private final ExpressionCompiler compiler;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.GENERATED_ENCODING);
    private final RecordBlock encoded;
    private final int[] deferredIndexes;

    private List<EncodingPlan.Step> steps = List.of();
    private Object[] inputs = {};
    private @Nullable EncodingLoop loop;

    /// The rows that the loop last encoded, and those among them that it deferred.
    private @Nullable SelectionVector encodedRows;

    private @Nullable SelectionVector deferredRows;

    private FusedSortSink(SortSink sink, DelimitedFormat format, ExpressionCompiler compiler) {
        this.sink = sink;
        this.format = format;
        this.compiler = compiler;
        encoded = new RecordBlock(compiler.getCapacity());
        deferredIndexes = new int[compiler.getCapacity()];
        backoff.suspend(MIN_ROWS);
    }

    /// Returns `sink` itself unless it sorts delimited rows.
    public static SinkOperator wrap(SinkOperator sink, ExpressionCompiler compiler) {
        return sink instanceof SortSink sort && sort.getPayloadWriter() instanceof DelimitedFormat format
                ? new FusedSortSink(sort, format, compiler)
                : sink;
    }

    @Override
    public void prepare(SelectionVector rows) {
        EncodingLoop current = backoff.isActive(rows.count) ? getOrCompileLoop(rows) : null;
        encodedRows = current != null && tryEncode(current, rows) ? rows : null;
        deferredRows = encodedRows == null ? rows : rows.select(deferredIndexes, rows.count - encoded.recordCount);
        if (deferredRows.count > 0) {
            sink.prepare(deferredRows);
        }
    }

    private @Nullable EncodingLoop getOrCompileLoop(SelectionVector sample) {
        if (loop == null) {
            EncodingPlan plan = EncodingPlan.plan(sink.getKeys(), format, compiler, sample);
            Class<?> loopClass = plan == null ? null : LoopClasses.findOrDefineClass(EncodingEmitter.emitClass(plan));
            if (plan == null || loopClass == null) {
                backoff.suspend(Long.MAX_VALUE);
                return null;
            }
            loop = (EncodingLoop) LoopClasses.createInstance(loopClass);
            steps = plan.steps();
            inputs = new Object[steps.size()];
        }
        return loop;
    }

    private boolean tryEncode(EncodingLoop current, SelectionVector rows) {
        long maxBytes = 0;
        for (int index = 0; index < inputs.length; index++) {
            ExpressionEvaluator input = steps.get(index).input();
            inputs[index] = input == null ? rows.batch.getPositions(rows) : input.evaluate(rows);
            maxBytes += (Decimals.MAX_FORMATTED_LENGTH + 1L) * rows.count;
            if (inputs[index] instanceof BytesVector text) {
                if (!steps.get(index).accepts(text)) {
                    return false;
                }
                maxBytes += (long) text.getMaxRawLength(rows) * rows.count;
            }
        }
        if (maxBytes > BlockConsumer.MAX_BLOCK_BYTES) {
            return false;
        }
        encoded.data.ensureCapacity((int) maxBytes);
        current.encodeRecords(inputs, rows.rowIndexes, rows.count, encoded, deferredIndexes);
        FastPath.GENERATED_ENCODING.recordUse();
        backoff.recordResult(rows.count, rows.count - encoded.recordCount);
        return !format.hasAmbiguousRow(encoded);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void add(SelectionVector rows) {
        if (encodedRows == null) {
            sink.add(rows);
        } else if (rows != encodedRows) {
            // Some rows have errors, and their records must not be added.
            sink.prepare(rows);
            sink.add(rows);
        } else {
            sink.add(encoded);
            if (requireNonNull(deferredRows).count > 0) {
                sink.add(deferredRows);
            }
        }
    }

    @Override
    public void finish() {
        sink.finish();
    }
}
