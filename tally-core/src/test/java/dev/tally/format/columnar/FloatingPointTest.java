package dev.tally.format.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.type.ColumnType;
import dev.tally.vector.DecimalVector;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FloatingPointTest {
    @ParameterizedTest
    @EnumSource(names = {"FLOAT", "DOUBLE"})
    void valuesHaveTheShortestDigitsOfTheJdk(ColumnType.Kind kind) {
        SplittableRandom random = new SplittableRandom(1);
        VectorBuilder builder = new VectorBuilder(ColumnType.of(kind), 1);
        boolean isFloat = kind == ColumnType.Kind.FLOAT;
        for (int round = 0; round < 300_000; round++) {
            double number = switch (round % 4) {
                case 0 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-40, 64));
                case 1 -> random.nextLong(1L << random.nextInt(1, 56)) / Math.pow(10, random.nextInt(20));
                case 2 -> Math.scalb((double) random.nextInt(1, 64), random.nextInt(-60, 60));
                default -> Math.nextAfter(Math.pow(10, random.nextInt(-8, 17)), random.nextBoolean() ? 0 : 1e30);
            };
            builder.begin();
            builder.setFloatingPoint(0, isFloat ? (float) number : number);
            assertThat(((DecimalVector) builder.build(1, builder.getType())).getBigDecimal(0))
                    .isEqualByComparingTo(isFloat ? Float.toString((float) number) : Double.toString(number));
        }
    }
}
