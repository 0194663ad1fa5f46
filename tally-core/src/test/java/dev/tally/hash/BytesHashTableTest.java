package dev.tally.hash;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesHashTableTest {
    private static final int BATCH_ROWS = 64;

    private static String createKey(Random random) {
        int id = random.nextInt(3000);
        // Lengths lie on both sides of the inline limit, and some keys differ only in trailing zero bytes.
        return "k".repeat(id % 23) + (id < 20 ? "" : id / 3) + "\0".repeat(id % 3);
    }

    @Test
    void countsMatchHashMapAcrossRehashAndClear() {
        Random random = new Random(1);
        BytesHashTable table = new BytesHashTable(1, BATCH_ROWS, random.nextLong());
        BytesVector keys = new BytesVector(BATCH_ROWS);
        SelectionVector rows = new MaterializedBatch(List.of(), BATCH_ROWS).selectFirst(BATCH_ROWS);
        int[] offsets = new int[BATCH_ROWS];
        for (int round = 0; round < 3; round++) {
            Map<String, Long> expected = new HashMap<>();
            for (int batch = 0; batch < 200; batch++) {
                for (int row = 0; row < BATCH_ROWS; row++) {
                    String key = createKey(random);
                    keys.set(row, SwarBytes.toPaddedArray(key), 0, key.length());
                    expected.merge(key, 1L, Long::sum);
                }
                table.findAll(keys, rows, offsets, true);
                for (int offset : offsets) {
                    table.getEntries()[offset]++;
                }
            }
            Map<String, Long> actual = new HashMap<>();
            for (int index = 0; index < table.size(); index++) {
                table.copyKeys(index, 1, offsets, keys);
                actual.put(keys.getString(0), table.getEntries()[offsets[0]]);
            }
            assertEquals(expected, actual);
            assertEquals(expected.size(), table.size());
            table.clear();
        }
    }

    @Test
    void lookupWithoutInsertFindsOnlyInsertedKeys() {
        Random random = new Random(2);
        BytesHashTable table = new BytesHashTable(1, BATCH_ROWS, random.nextLong());
        Map<String, Integer> expected = new HashMap<>();
        for (int i = 0; i < 1000; i++) {
            String key = createKey(random);
            expected.putIfAbsent(key, table.find(SwarBytes.toPaddedArray(key), 0, key.length(), true));
        }
        for (int i = 0; i < 3000; i++) {
            String key = createKey(random);
            assertEquals(
                    expected.getOrDefault(key, -1), table.find(SwarBytes.toPaddedArray(key), 0, key.length(), false));
        }
    }
}
