package dev.tally.exec.sort;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tally.Settings;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.ExecutionContext;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSampleSorterTest {
    @ParameterizedTest
    @ValueSource(longs = {64 << 10, 1 << 20, 256 << 20})
    void orderMatchesListSortInAnyBudget(long memory) {
        Random random = new Random(memory);
        List<String> expected = new ArrayList<>();
        Map<Integer, List<String>> keysByRange = new ConcurrentSkipListMap<>();
        try (ExecutionContext context =
                ExecutionContext.of(Settings.defaults().withMemory(memory).withThreads(3), () -> false)) {
            Exchange exchange = context.createExchange(1);
            PartitionedWriter writer = new PartitionedWriter(exchange, 1, context.budget());
            for (int index = 0; index < 10_000; index++) {
                // The terminator makes the keys prefix-free, and the index makes them unique.
                String key = "p".repeat(random.nextInt(100) == 0 ? 400 : random.nextInt(20)) + random.nextInt(50) + "-"
                        + index + "!";
                expected.add(key);
                writer.add(0, SwarBytes.toPaddedArray(key), 0, key.length(), key.length());
            }
            writer.finish();
            ExternalSampleSorter.sort(
                    exchange.getPartitions(),
                    context,
                    () -> (sorted, rangeIndex) -> keysByRange.put(rangeIndex, listKeys(sorted)));
        }
        expected.sort(null);
        assertEquals(
                expected, keysByRange.values().stream().flatMap(List::stream).toList());
    }

    private static List<String> listKeys(MsbRadixSorter sorted) {
        byte[] bytes = sorted.data.bytes;
        return Arrays.stream(sorted.recordOffsets, 0, sorted.recordCount)
                .mapToObj(offset -> SwarBytes.decodeUtf8(
                        bytes, RecordLayout.getKeyOffset(bytes, offset), RecordLayout.getKeyLength(bytes, offset)))
                .toList();
    }
}
