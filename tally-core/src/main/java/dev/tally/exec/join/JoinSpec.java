package dev.tally.exec.join;

import dev.tally.JoinType;
import dev.tally.type.LogicalType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/// The layout of a join's inputs. The joined batch has the left columns and then the right columns.
///
/// @param id identifies the join in [JoinStatistics]
/// @param preservesRightOrder whether the matches of a left row must be emitted in the order of their record
/// keys
/// @param rowCountChannel if the left rows are groups, the left column with their row counts; otherwise -1
public record JoinSpec(
        int id,
        JoinType type,
        List<LogicalType> leftTypes,
        List<LogicalType> rightTypes,
        boolean preservesRightOrder,
        int rowCountChannel,
        SkewedKeys skew)
        implements Serializable {
    /// A stored row of either input starts with its join key and whether it passes the filter, followed by its columns.
    public static final int KEY_CHANNEL = 0;

    static final int FILTER_CHANNEL = 1;
    static final int FIRST_COLUMN_CHANNEL = 2;

    /// A stored row has at least this many bytes beside its key and columns: two for each of the record's header, the
    /// key's length and the filter.
    static final int MIN_FRAMING_BYTES = 6;

    /// Returns the spec for a partitioned join, whose output has no order.
    public JoinSpec forPartitions(SkewedKeys skewedKeys) {
        return new JoinSpec(id, type, leftTypes, rightTypes, false, rowCountChannel, skewedKeys);
    }

    static List<LogicalType> getRecordTypes(List<LogicalType> columnTypes) {
        List<LogicalType> types = new ArrayList<>(List.of(LogicalType.TEXT, LogicalType.BOOLEAN));
        types.addAll(columnTypes);
        return types;
    }

    /// Estimates the memory of a [JoinTable], and of the records and their index while it is built.
    public static long estimateTableBytes(long recordBytes, long rowCount) {
        return 2 * recordBytes + 48 * rowCount;
    }
}
