package dev.tally.oracle;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// A seeded random generator for tests.
final class SeededRandom {
    private final SplittableRandom random;

    SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    /// Returns `defaultCount` seeds, multiplied by the system property `tally.rounds`.
    static LongStream getSeeds(int defaultCount) {
        return LongStream.range(0, defaultCount * Long.getLong("tally.rounds", 1));
    }

    int nextInt(int bound) {
        return random.nextInt(bound);
    }

    boolean nextOneIn(int odds) {
        return nextInt(odds) == 0;
    }

    <T> T pickFrom(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    @SafeVarargs
    final <T> T pickOneOf(T... choices) {
        return choices[nextInt(choices.length)];
    }

    <T> List<T> generateList(int minSize, int maxSize, Supplier<T> supplier) {
        return Stream.generate(supplier)
                .limit(minSize + nextInt(maxSize - minSize + 1))
                .toList();
    }

    String nextDigits(int count) {
        return String.join("", generateList(count, count, () -> Integer.toString(nextInt(10))));
    }
}
