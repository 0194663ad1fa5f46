package dev.tally.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
    @Test
    void formatMatchesBigDecimal() {
        Random random = new Random(1);
        byte[] target = new byte[2 * Decimals.MAX_FORMATTED_LENGTH];
        for (int round = 0; round < 50_000; round++) {
            long bound = Decimals.powerOfTen(random.nextInt(13));
            long unscaledValue = random.nextLong(-bound, bound + 1) * Decimals.powerOfTen(random.nextInt(6));
            int scale = random.nextInt(random.nextBoolean() ? 10 : Decimals.MAX_SCALE + 1);
            boolean keepsZeros = random.nextBoolean();
            BigDecimal value = BigDecimal.valueOf(unscaledValue, scale);

            int end = Decimals.format(unscaledValue, scale, keepsZeros, target, 0);

            assertThat(SwarBytes.decodeUtf8(target, 0, end))
                    .isEqualTo((keepsZeros ? value : value.stripTrailingZeros()).toPlainString());
        }
    }
}
