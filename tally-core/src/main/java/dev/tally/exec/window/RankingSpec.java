package dev.tally.exec.window;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import java.io.Serializable;
import java.util.List;

/// The sort order of a top-N or a ranking. A record's key is `partitionKeys`, `sortKeys` and the tie-break keys. Its
/// payload is the lengths of the first two, and then `payloadColumns`.
///
/// @param limit the rows to keep for each `partitionKeys` value
/// @param withTies whether to keep the rows that equal the last one kept
/// @param validatesColumns whether the carried columns are evaluated for the rows that are dropped too, for their
///     errors
public record RankingSpec(
        List<SortKey> partitionKeys,
        List<SortKey> sortKeys,
        List<SortKey> tieBreakKeys,
        List<Expr> payloadColumns,
        long limit,
        boolean withTies,
        boolean validatesColumns)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /// The column indexes of a ranked batch: rank, dense rank, then the payload columns.
    public static final int RANK_COLUMN = 0;

    public static final int DENSE_RANK_COLUMN = 1;
    public static final int FIRST_PAYLOAD_COLUMN = 2;

    /// Keeps every row, and has no carried columns yet.
    public static RankingSpec ofAllRows(List<SortKey> partitionKeys, List<SortKey> sortKeys, List<SortKey> tieBreak) {
        return new RankingSpec(partitionKeys, sortKeys, tieBreak, List.of(), NO_LIMIT, false, true);
    }

    public static int getPartitionKeyLength(byte[] block, int record) {
        return (int) VectorSerde.readInteger(block, RecordLayout.getPayloadOffset(block, record));
    }

    /// Returns the length of the key prefix that is equal for rows of the same rank.
    public static int getRankKeyLength(byte[] block, int record) {
        return (int) VectorSerde.readInteger(
                block, VectorSerde.skipInteger(block, RecordLayout.getPayloadOffset(block, record)));
    }

    public static int getPayloadColumnsOffset(byte[] block, int record) {
        return VectorSerde.skipInteger(
                block, VectorSerde.skipInteger(block, RecordLayout.getPayloadOffset(block, record)));
    }

    /// Returns whether the row that was last added to `rankState` is retained.
    boolean isWithinLimit(RankState rankState) {
        return (withTies ? rankState.getRank() : rankState.getRowNumber()) <= limit;
    }
}
