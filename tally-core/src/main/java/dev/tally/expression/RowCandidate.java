package dev.tally.expression;

import static java.util.Objects.requireNonNull;

import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.VectorSerde;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A whole row as a candidate for the first by `order`: its sort key, its serialized `columns`, and the length of the
/// sort key. The bytewise minimum of the candidates is that row.
///
/// @param order keys that no two rows share
public record RowCandidate(List<SortKey> order, List<Expr> columns) {
    private static final String NAME = "_candidate_row";

    static final ScalarFunction FUNCTION = ScalarFunction.createHidden(
                    NAME, 1, ScalarFunction.VARIADIC, RowCandidate::compile)
            .markUncacheable();

    /// A sort key is its value, and literals for its role, its direction and its locale.
    private static final int ARGUMENTS_PER_KEY = 4;

    /// Returns a call whose arguments are the number of columns, the columns and the sort keys.
    public Expr toExpression() {
        SourceSpan span = SourceSpan.of("row");
        List<Expr> arguments = new ArrayList<>(List.of(Expr.createTextLiteral(Integer.toString(columns.size()), span)));
        arguments.addAll(columns);
        for (SortKey key : order) {
            arguments.add(key.value());
            arguments.add(Expr.createTextLiteral(key.role().name(), span));
            arguments.add(Expr.createTextLiteral(Boolean.toString(key.descending()), span));
            arguments.add(key.locale() == null ? new Expr.Null(span) : Expr.createTextLiteral(key.locale(), span));
        }
        return new Expr.Call(NAME, arguments, span);
    }

    /// Returns null unless `expression` is a result of [#toExpression].
    public static @Nullable RowCandidate find(Expr expression) {
        if (!(expression instanceof Expr.Call call && call.function().equals(NAME))) {
            return null;
        }
        int firstKey = 1 + Integer.parseInt(getText(call, 0));
        List<SortKey> order = new ArrayList<>();
        for (int index = firstKey; index < call.arguments().size(); index += ARGUMENTS_PER_KEY) {
            order.add(new SortKey(
                    call.getArgument(index),
                    SortKey.Role.valueOf(getText(call, index + 1)),
                    Boolean.parseBoolean(getText(call, index + 2)),
                    call.getArgument(index + 3) instanceof Expr.Literal locale ? locale.text() : null));
        }
        return new RowCandidate(order, call.arguments().subList(1, firstKey));
    }

    private static String getText(Expr.Call call, int index) {
        return ((Expr.Literal) call.getArgument(index)).text();
    }

    /// Returns the offset of the columns of the candidate at `row`, for [VectorSerde#read].
    public static int getColumnsOffset(BytesVector candidates, int row) {
        int start = candidates.offsets[row];
        return start + SwarBytes.getInt(candidates.bytes, start + candidates.lengths[row] - Integer.BYTES);
    }

    private static ExpressionEvaluator compile(CallContext context) {
        RowCandidate candidate = requireNonNull(find(context.call()));
        List<SortKeyEncoder> order = SortKeyEncoder.of(context.compiler(), candidate.order);
        List<ExpressionEvaluator> columns = new ArrayList<>();
        for (Expr column : candidate.columns) {
            columns.add(context.compiler().compile(column));
        }
        EncodedRecords records = new EncodedRecords(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> encodeRows(order, columns, rows, records));
    }

    private static BytesVector encodeRows(
            List<SortKeyEncoder> order,
            List<ExpressionEvaluator> columns,
            SelectionVector rows,
            EncodedRecords records) {
        RowEncoder out = records.encoder;
        out.reset(rows);
        SortKeyEncoder.encodeAll(order, rows, out);
        records.finishKeys(rows);
        for (ExpressionEvaluator column : columns) {
            VectorSerde.write(column.evaluate(rows), rows, out);
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int offset = out.ensureCapacity(row, Integer.BYTES);
            SwarBytes.putInt(out.encoded.bytes, offset, records.keyLengths[row]);
            out.setRowEnd(row, offset + Integer.BYTES);
        }
        return out.encoded;
    }
}
