package dev.tally.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyCounterTest {
    private static final int CAPACITY = 100;

    @ParameterizedTest
    @CsvSource({"1, 1000", "50, 1000", "40000, 1000", "8000, 9000"})
    void countsMatchAHashMapForKeysOfEveryLength(int distinctCount, int batchCount) {
        Random random = new Random(distinctCount);
        KeyCounter counter = new KeyCounter(new KeyCounter.Scratch(CAPACITY), random.nextLong());
        MaterializedBatch batch = new MaterializedBatch(List.of(LogicalType.TEXT), CAPACITY);
        BytesVector keys = (BytesVector) batch.columns[0];
        Map<String, Long> expected = new HashMap<>();
        for (int batchIndex = 0; batchIndex < batchCount; batchIndex++) {
            batch.clearText();
            for (int row = 0; row < CAPACITY; row++) {
                // Keys that differ only in trailing NUL bytes have equal words.
                String key = random.nextInt(20) == 0
                        ? ""
                        : "k".repeat(random.nextInt(2) * 7)
                                + random.nextInt(distinctCount)
                                + "\0".repeat(random.nextInt(8));
                keys.set(row, key);
                if (key.isEmpty() && random.nextBoolean()) {
                    keys.setNull(row);
                }
                expected.merge(key, 1L, Long::sum);
            }
            counter.addAll(keys, batch.selectFirst(CAPACITY), true);
        }

        Map<String, Long> actual = new HashMap<>();
        long[] counts = new long[CAPACITY];
        counter.readAll(keys, counts, rowCount -> {
            for (int row = 0; row < rowCount; row++) {
                assertThat(actual.put(keys.getString(row), counts[row])).isNull();
            }
        });
        assertThat(actual).isEqualTo(expected);
        assertThat(counter.size()).isEqualTo(expected.size());
    }
}
