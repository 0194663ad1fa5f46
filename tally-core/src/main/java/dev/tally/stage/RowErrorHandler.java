package dev.tally.stage;

import dev.tally.exec.scan.BadRowInfo;
import dev.tally.exec.scan.RejectSink;
import dev.tally.exec.scan.RowOrigin;
import dev.tally.exec.scan.ScanStatistics;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reports errors in rows that no longer come from a table scan. A joined row that has a [RowOrigin] is a bad row of
/// that input. Any other row, such as a group, cannot be skipped, and fails the job.
final class RowErrorHandler {
    private final List<ExpressionEvaluator> origins = new ArrayList<>();
    private final TaskContext task;
    private final Map<Integer, RejectSink> rejectSinks = new HashMap<>();
    private boolean stopped;

    RowErrorHandler(ExpressionCompiler compiler, List<Expr> originColumns, StageContext context) {
        for (Expr column : originColumns) {
            origins.add(compiler.compile(column));
        }
        task = context.task();
    }

    boolean hasFatalRow() {
        return stopped || task.statistics().hasGroupError();
    }

    void report(SelectionVector rows) {
        int unsampledCount = 0;
        for (int i = 0; i < rows.count; i++) {
            RowError error = rows.batch.getRowError(rows.getRow(i));
            if (error == null) {
                continue;
            }
            RowOrigin origin = findOrigin(rows, rows.getRow(i));
            if (origin == null) {
                task.statistics().recordGroupError(error);
            } else {
                report(origin, error);
                // One row is no evidence, because a partition may have no other.
                if (!hasSuspect(rows, rows.getRow(i)) && ++unsampledCount > Math.max(1, rows.count / 2)) {
                    task.statistics().getScan(origin.tableId()).markMostJoinedRowsBad();
                }
            }
        }
    }

    private boolean hasSuspect(SelectionVector rows, int row) {
        return origins.stream().anyMatch(evaluator -> isSuspect(evaluator.evaluateText(rows), row));
    }

    private static boolean isSuspect(BytesVector encoded, int row) {
        return !encoded.isNull(row) && encoded.bytes[encoded.offsets[row]] != 0;
    }

    /// Returns the first origin that is a suspect, or else the first.
    private @Nullable RowOrigin findOrigin(SelectionVector rows, int row) {
        RowOrigin first = null;
        for (ExpressionEvaluator evaluator : origins) {
            BytesVector encoded = evaluator.evaluateText(rows);
            if (encoded.isNull(row)) {
                continue;
            }
            RowOrigin origin = RowOrigin.decode(encoded.bytes, encoded.offsets[row] + 1, encoded.lengths[row] - 1);
            if (isSuspect(encoded, row)) {
                return origin;
            }
            first = first == null ? origin : first;
        }
        return first;
    }

    private void report(RowOrigin origin, RowError error) {
        ScanStatistics scan = task.statistics().getScan(origin.tableId());
        BadRowInfo row = new BadRowInfo(origin.position(), origin.split(), origin.line(), error);
        if (error.fatal()
                || !task.tables().get(origin.tableId()).getDescriptor().skipBadRows()) {
            scan.recordFatalRow(row);
            stopped = true;
            return;
        }
        scan.recordSkippedRow(row);
        // The row may fail for other matches too, so it is counted from the rejects when the job ends.
        Supplier<RejectSink> rejects = task.createRejectSinkFactory(origin.tableId());
        if (rejects != null) {
            rejectSinks
                    .computeIfAbsent(origin.tableId(), _ -> rejects.get())
                    .add(row, origin.text(), 0, SwarBytes.getUnpaddedLength(origin.text()));
        }
    }

    void finish() {
        rejectSinks.values().forEach(RejectSink::finish);
    }
}
