package dev.tally.exec.aggregate;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialAggregatorTest {
    private static final int BATCH_ROWS = 50;

    /// The cases keep every group, overflow the table with frequent keys, and bypass it with unique keys.
    @ParameterizedTest
    @CsvSource({"10, 1000000", "200, 8000", "1000000, 4000"})
    void partialSumsAddUpToBigDecimalSums(int keyCount, long maxBytes) {
        Random random = new Random(keyCount);
        Map<String, BigDecimal> expected = new HashMap<>();
        Map<String, BigDecimal> actual = new HashMap<>();
        PartialAggregator aggregator = new PartialAggregator(
                new AggregationHashTable(List.of(AggregationSpec.AccumulatorKind.SUM), BATCH_ROWS, random.nextLong()),
                maxBytes,
                (keys, states, rows) -> {
                    for (int i = 0; i < rows.count; i++) {
                        int row = rows.getRow(i);
                        actual.merge(
                                keys.getString(row), ((DecimalVector) states[0]).getBigDecimal(row), BigDecimal::add);
                    }
                });
        for (int batchIndex = 0; batchIndex < 200; batchIndex++) {
            MaterializedBatch batch = new MaterializedBatch(List.of(LogicalType.NUMBER), BATCH_ROWS);
            BytesVector keys = new BytesVector(BATCH_ROWS);
            for (int row = 0; row < BATCH_ROWS; row++) {
                String key = "key" + random.nextInt(keyCount);
                BigDecimal value = BigDecimal.valueOf(random.nextLong() >> random.nextInt(60), random.nextInt(5));
                keys.set(row, SwarBytes.toPaddedArray(key), 0, key.length());
                ((DecimalVector) batch.columns[0]).set(row, value);
                expected.merge(key, value, BigDecimal::add);
            }
            aggregator.accept(keys, batch.columns, batch.selectFirst(BATCH_ROWS));
        }
        aggregator.flush();
        expected.replaceAll((_, sum) -> sum.stripTrailingZeros());
        actual.replaceAll((_, sum) -> sum.stripTrailingZeros());
        assertEquals(expected, actual);
    }
}
