package dev.tally.type;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountLayoutTest {
    private static final String MUTATIONS = "0019.,-+$ e";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"$%,.2f|US", "%,.0f|US", "%,.2f €|DE", "%,.4f|DE", "USD %,.0f|US", "%,.1f%%|DE"})
    void acceptedAmountsHaveTheValueOfTheGeneralParser(String format, String country) {
        Locale locale = country.equals("DE") ? Locale.GERMANY : Locale.US;
        ValueFormat.DecimalSeparator style =
                country.equals("DE") ? ValueFormat.DecimalSeparator.COMMA : ValueFormat.DecimalSeparator.POINT;
        byte[] example = SwarBytes.toPaddedArray(String.format(locale, format, 1234.5));
        AmountLayout layout =
                requireNonNull(AmountLayout.detect(example, 0, SwarBytes.getUnpaddedLength(example), style));
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            BigDecimal value = BigDecimal.valueOf(random.nextLong(Decimals.powerOfTen(1 + random.nextInt(15))), 4);
            StringBuilder text =
                    new StringBuilder(random.nextBoolean() ? "-" : "").append(String.format(locale, format, value));
            boolean isMutated = random.nextBoolean();
            if (isMutated) {
                int index = random.nextInt(text.length());
                text.replace(
                        index, index + random.nextInt(2), "" + MUTATIONS.charAt(random.nextInt(MUTATIONS.length())));
            }
            byte[] bytes = SwarBytes.toPaddedArray(text.toString());

            long actual = layout.parse(bytes, 0, SwarBytes.getUnpaddedLength(bytes), PlainDecimals.getSeparator(style));

            if (!isMutated || actual != PlainDecimals.NO_MATCH) {
                assertThat(BigDecimal.valueOf(actual, layout.scale()))
                        .as(text.toString())
                        .isEqualByComparingTo(new AmountParser(style).parse(text.toString()));
            }
        }
    }
}
