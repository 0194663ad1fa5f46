package dev.tally.bench.mapreduce;

import java.math.BigDecimal;

/// Converts amounts to and from integer cents, so that sums are exact.
final class Money {
    private Money() {}

    static long parseCents(String amount) {
        return new BigDecimal(amount).movePointRight(2).longValueExact();
    }

    static String format(long cents) {
        return BigDecimal.valueOf(cents, 2).toPlainString();
    }
}
