package dev.tally.reading;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Compares random patterns with `java.util.regex`, on log lines that mostly match them.
class RegexInputTest {
    private record RegexFragment(String regex, List<String> samples) {
        RegexFragment(String regex, String... samples) {
            this(regex, List.of(samples));
        }
    }

    private static final List<RegexFragment> GROUP_FRAGMENTS = List.of(
            new RegexFragment("\\S+", "a", "10.0.12.255", "/a/rather/long/path?x=1", "名字"),
            new RegexFragment("\\d+", "0", "12345678", "123456789012"),
            new RegexFragment("\\d{3}", "200", "404"),
            new RegexFragment("\\d{1,3}\\.\\d{2,}", "1.25", "100.125"),
            new RegexFragment("\\w*", "", "Snake_case9"),
            new RegexFragment("[^\\]]+", "03/May/2015:10:00:00 +0000", "é"),
            new RegexFragment("[^\"]*", "", "GET / HTTP/1.1"),
            new RegexFragment("[a-c.-]{0,4}", "", "a.-c"),
            new RegexFragment("\\d+|-", "17", "-"),
            new RegexFragment("(?:GET|POST)s?", "GET", "POSTs"),
            new RegexFragment("x(?: y(z))?", "x", "x yz"),
            new RegexFragment(".*?", "", "a b", "a\"]1"),
            new RegexFragment(".+?(?:a|b)?", "1a", "2b1"),
            new RegexFragment(".*", "", "all the rest"),
            new RegexFragment(".", "q", "名"),
            new RegexFragment("名?\\s+", "名 ", " \t"),
            new RegexFragment("(?i:get)", "GET", "get"),
            new RegexFragment(".*?(?:b|a)", "1a", "ab"),
            new RegexFragment("a??b?", "ab", "b"),
            new RegexFragment("(?:ab)+", "ab", "abab"),
            new RegexFragment("\\bx", "x"));

    private static final List<RegexFragment> SEPARATOR_FRAGMENTS = List.of(
            new RegexFragment(" ", " "),
            new RegexFragment("\\] \"", "] \""),
            new RegexFragment("", ""),
            new RegexFragment("1", "1"),
            new RegexFragment("，", "，"),
            new RegexFragment(" - a gap of over 16 bytes ", " - a gap of over 16 bytes "));

    @TempDir
    Path tempDirectory;

    static IntStream listSeeds() {
        return IntStream.range(0, 80 * Integer.getInteger("tally.rounds", 1));
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void eachLineYieldsFirstJdkMatch(int seed) throws IOException {
        Random random = new Random(31L * seed * seed + seed);
        int groupCount = random.nextInt(1, 4);
        List<RegexFragment> fragments =
                new ArrayList<>(List.of(new RegexFragment(random.nextBoolean() ? "^<" : "<", "<")));
        for (int groupIndex = 0; groupIndex < groupCount; groupIndex++) {
            RegexFragment fragment = pickRandom(GROUP_FRAGMENTS, random);
            fragments.add(new RegexFragment("(?<g" + groupIndex + ">" + fragment.regex() + ")", fragment.samples()));
            fragments.add(pickRandom(SEPARATOR_FRAGMENTS, random));
        }
        String regex = fragments.stream().map(RegexFragment::regex).collect(joining())
                + pickRandom(List.of("", "$", "|!"), random);
        List<String> lines = IntStream.range(0, 4000)
                .mapToObj(_ -> generateLine(fragments, random))
                .toList();
        Path file =
                Files.writeString(tempDirectory.resolve("t.log"), String.join(seed % 2 == 0 ? "\n" : "\r\n", lines));
        Pattern pattern = Pattern.compile(regex);
        List<List<String>> expected = lines.stream()
                .map(pattern::matcher)
                .filter(Matcher::find)
                .map(match -> IntStream.range(0, groupCount)
                        .mapToObj(groupIndex -> Objects.requireNonNullElse(match.group("g" + groupIndex), ""))
                        .toList())
                .toList();

        JobRunner.RunResult result = JobRunner.runWithEachSettings(
                JobRunner.LARGE_CHUNK_SETTINGS,
                () -> Job.builder().input(file).pattern(regex).skipBadRows());

        assertThat(result.values()).as(regex).isEqualTo(expected);
    }

    private static String generateLine(List<RegexFragment> fragments, Random random) {
        StringBuilder line = new StringBuilder();
        for (RegexFragment fragment : fragments) {
            line.append(pickRandom(fragment.samples(), random));
            if (random.nextInt(20) == 0) {
                line.append(pickRandom(List.of(" ", "1", "a", "]", "\"", "é", "<", "!"), random));
            }
        }
        return random.nextInt(30) == 0 ? "z" + line : line.toString();
    }

    private static <T> T pickRandom(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
