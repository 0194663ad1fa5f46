package dev.tally.oracle;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/// Computes quotients and square roots at high precision, then rounds them.
final class ReferenceMath {
    private static final MathContext HIGH_PRECISION = new MathContext(1000);

    private ReferenceMath() {}

    static ModelValue divide(BigDecimal dividend, BigDecimal divisor) {
        return divisor.signum() == 0 ? ModelValue.NULL : round(dividend.divide(divisor, HIGH_PRECISION));
    }

    static ModelValue sqrtOfQuotient(BigDecimal dividend, BigDecimal divisor) {
        return divisor.signum() == 0
                ? ModelValue.NULL
                : round(dividend.divide(divisor, HIGH_PRECISION).sqrt(new MathContext(200)));
    }

    /// Rounds to 15 significant digits, or to an integer if the integer part has more.
    private static ModelValue round(BigDecimal value) {
        int integerDigits = value.precision() - value.scale();
        return ModelValue.of(value.round(new MathContext(Math.max(15, integerDigits), RoundingMode.HALF_EVEN)));
    }
}
