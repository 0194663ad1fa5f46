package dev.tally.exec.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.memory.MemoryBudget;
import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class HashRecordWriterTest {
    private static final int PARTITION_COUNT = 4;
    private static final int ROW_COUNT = 800;
    private static final KeySet FREQUENT = new KeySet(new byte[][] {SwarBytes.toPaddedArray("frequent")});

    @Test
    void rowsOfASpreadKeyAreDividedEvenly() {
        assertThat(countRecords(new KeyRouting(FREQUENT, KeySet.EMPTY, false), "frequent"))
                .allMatch(count -> Math.abs(count - ROW_COUNT / PARTITION_COUNT) < 10);
    }

    @Test
    void rowsOfACopiedKeyReachEveryPartition() {
        assertThat(countRecords(new KeyRouting(KeySet.EMPTY, FREQUENT, false), "frequent"))
                .containsOnly(ROW_COUNT);
    }

    @Test
    void rowsWithoutAKeyReachEveryPartition() {
        assertThat(countRecords(KeyRouting.BY_HASH, "")).allMatch(count -> count > ROW_COUNT / PARTITION_COUNT / 2);
    }

    /// Writes rows that all have `key`, and returns the number of records in each partition.
    private static List<Integer> countRecords(KeyRouting routing, String key) {
        List<Integer> counts = new ArrayList<>(Collections.nCopies(PARTITION_COUNT, 0));
        BlockSink sink = (partition, block, length) -> {
            for (int offset = 0; offset < length; offset = RecordLayout.getEndOffset(block, offset)) {
                counts.set(partition, counts.get(partition) + 1);
            }
        };
        MaterializedBatch batch = new MaterializedBatch(List.of(LogicalType.TEXT, LogicalType.NUMBER), ROW_COUNT);
        for (int row = 0; row < ROW_COUNT; row++) {
            ((BytesVector) batch.columns[0]).set(row, key);
            ((DecimalVector) batch.columns[1]).set(row, row, 0);
        }
        HashRecordWriter writer = new HashRecordWriter(
                new HashPartitioning(1, PARTITION_COUNT, true), routing, sink, ROW_COUNT, new MemoryBudget(1, 1 << 24));
        SelectionVector rows = batch.selectFirst(ROW_COUNT);
        writer.startRecords(rows);
        writer.writeRecords(batch.columns, rows);
        writer.finish();
        return counts;
    }
}
