package dev.tally.codegen;

import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.format.csv.FieldExtractor;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import java.util.Arrays;
import java.util.List;

/// Looks up the raw keys of a block of records for [Node.PassesJoin]. It runs before the generated loop, in passes of
/// its own, so that the cache misses of different records overlap.
final class SemiJoinProbe {
    /// For each record of the block: 1 if it passes the join, 0 if it does not, and negative if its key is abnormal.
    final int[] results = new int[RowBlock.CAPACITY];

    private final SemiJoinFilter join;

    private final MaterializedBatch batch = new MaterializedBatch(List.of(LogicalType.TEXT), RowBlock.CAPACITY);
    private final BytesVector keys = (BytesVector) batch.columns[0];

    private final int[] hashes = new int[RowBlock.CAPACITY];

    SemiJoinProbe(SemiJoinFilter join) {
        this.join = join;
    }

    /// Whether the key of `join` is a field of `records`, and the join needs no more statistics.
    static boolean accepts(SemiJoinFilter join, RegularRecords records) {
        return join.hasMatch() && records.hasVerbatimFields() && findKeyField(join, records) >= 0;
    }

    private static int findKeyField(SemiJoinFilter join, RegularRecords records) {
        Expr.ColumnReference column = join.findKeyColumn();
        return column == null ? -1 : records.findField(column.index());
    }

    void probe(RegularRecords records, int firstRecord, int recordCount) {
        FastPath.GENERATED_SEMI_JOIN.recordUse();
        keys.bytes = records.getBytes();
        Arrays.fill(results, 0);
        hashKeys(records, findKeyField(join, records), firstRecord, recordCount);
        batch.clear();
        join.testKeys(keys, hashes, batch.selectFirst(recordCount), results);
    }

    @DontInline
    private void hashKeys(RegularRecords records, int field, int firstRecord, int recordCount) {
        byte[] bytes = keys.bytes;
        int[] fieldEnds = records.getFieldEnds();
        int[] recordStarts = records.getRecordStarts();
        int stride = records.getStride();
        int endIndex = records.getFirstField(firstRecord) + field;

        for (int index = 0; index < recordCount; index++, endIndex += stride) {
            int start = field == 0 ? recordStarts[firstRecord + index] : fieldEnds[endIndex - 1] + 1;
            int end = fieldEnds[endIndex];
            byte first = bytes[start];
            if (first <= '"' || first == '\\' || bytes[end - 1] <= ' ') {
                boolean isAbnormal = first == '"'
                        ? SwarBytes.indexOf(bytes, ++start, --end, '"') < end
                        : first == '\\' || FieldExtractor.isPadded(bytes, start, end);
                results[index] = isAbnormal ? FusedLoop.ABNORMAL : 0;
            }
            keys.setSlice(index, start, end - start);
            hashes[index] = join.hashKey(bytes, start, end - start);
        }
    }
}
