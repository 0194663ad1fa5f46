package dev.tally.exchange;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tally.Settings;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.ExecutionContext;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExchangeTest {
    private static final int PARTITION_COUNT = 7;

    @ParameterizedTest
    @CsvSource({"16384, false", "16384, true", "268435456, false"})
    void everyRecordArrivesOnceInItsPartition(long memory, boolean encryptsSpills) {
        List<String> expected = Collections.synchronizedList(new ArrayList<>());
        List<String> actual = new ArrayList<>();
        try (ExecutionContext context =
                ExecutionContext.of(Settings.defaults().withMemory(memory), () -> encryptsSpills)) {
            Exchange exchange = context.createExchange(PARTITION_COUNT);
            WorkerGroup.forEach(
                    3,
                    3,
                    () -> seed -> writeRecords(
                            new PartitionedWriter(exchange, PARTITION_COUNT, context.budget()),
                            new Random(seed),
                            expected));
            exchange.copyTo((partition, block, length) -> {
                for (int offset = 0; offset < length; offset = RecordLayout.getEndOffset(block, offset)) {
                    actual.add(partition + ":"
                            + SwarBytes.decodeUtf8(
                                    block,
                                    RecordLayout.getKeyOffset(block, offset),
                                    RecordLayout.getKeyLength(block, offset))
                            + ":"
                            + SwarBytes.decodeUtf8(
                                    block,
                                    RecordLayout.getPayloadOffset(block, offset),
                                    RecordLayout.getPayloadLength(block, offset)));
                }
            });
            assertEquals(memory < 1 << 20, context.store().hasSpilled());
        }
        expected.sort(null);
        actual.sort(null);
        assertEquals(expected, actual);
    }

    private static void writeRecords(PartitionedWriter writer, Random random, List<String> written) {
        for (int i = 0; i < 500; i++) {
            int partition = random.nextInt(PARTITION_COUNT);
            String key = Long.toString(random.nextLong());
            String payload = "v".repeat(random.nextInt(i % 100 == 0 ? 50_000 : 300));
            writer.add(
                    partition,
                    SwarBytes.toPaddedArray(key + payload),
                    0,
                    key.length(),
                    key.length() + payload.length());
            written.add(partition + ":" + key + ":" + payload);
        }
        writer.finish();
    }

    @Test
    void blockCountRequiresSeal() {
        try (ExecutionContext context = ExecutionContext.of(Settings.defaults())) {
            PartitionBuffer partition =
                    context.createExchange(1).getPartitions().getFirst();
            partition.add(new byte[2], 2);
            assertThrows(IllegalStateException.class, partition::getBlockCount);
            partition.seal();
            assertEquals(1, partition.getBlockCount());
        }
    }
}
