package dev.tally.bench.data;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/// The names, words and dates in generated rows.
final class Vocabulary {
    private static final String SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗";
    private static final String GIVEN_NAMES = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超兰霞平";

    /// Each day of 2015.
    static final List<String> DAYS = LocalDate.of(2015, 1, 1)
            .datesUntil(LocalDate.of(2016, 1, 1))
            .map(LocalDate::toString)
            .toList();

    /// 400 Chinese names of two and three characters.
    static final List<String> NAMES = IntStream.range(0, 400)
            .mapToObj(n -> SURNAMES.charAt(n / 20) + (n % 3 == 0 ? "" : "小") + GIVEN_NAMES.charAt(n % 20))
            .toList();

    private Vocabulary() {}

    /// Returns a distinct word for each `number`. Smaller numbers give shorter words, as frequent words are in
    /// natural language.
    static String toWord(long number) {
        var word = new StringBuilder();
        for (long remaining = number; remaining > 0; remaining /= 100) {
            word.append("tnshrdlcmwfgypbvkjxz".charAt((int) (remaining % 20)))
                    .append("eaoiu".charAt((int) (remaining / 20 % 5)));
        }
        return word.toString();
    }

    /// Permutes the numbers below `range`, which must be at most a few billion.
    static long permute(long number, long range) {
        long prime = 2_147_483_647;
        return number * prime % range;
    }
}
