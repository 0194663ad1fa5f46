package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputComparatorTest {
    private static final OutputComparator EXACT = new OutputComparator(Set.of(), Optional.empty());
    private static final OutputComparator FLOATS = new OutputComparator(Set.of(1), Optional.empty());
    private static final OutputComparator TIES = new OutputComparator(Set.of(), Optional.of(List::getLast));
    private static final String EXPECTED_OUTPUT = "a\t1.5\nb\t1.5\nc\t20\n";

    @TempDir
    Path tempDirectory;

    @Test
    void comparesNumbersByValue() throws IOException {
        assertThat(findDifference(EXACT, "a\t1.50\nb\t15e-1\nc\t20.0\n")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\t1.5\nb\t1.5\nc\t2\n",
                "a\t1.5\nx\t1.5\nc\t20\n",
                "a\t1.5\na\t1.5\nc\t20\n",
                "a\t1.5\nb\t1.5\nc\t\n",
                "a\t1.5\nb\t1.5\n",
                EXPECTED_OUTPUT + "d\t30\n",
                "c\t20\na\t1.5\nb\t1.5\n"
            })
    void detectsWrongMissingOrReorderedRow(String actual) throws IOException {
        for (OutputComparator comparator : List.of(EXACT, FLOATS, TIES)) {
            assertThat(findDifference(comparator, actual)).isPresent();
        }
    }

    @Test
    void allowsFloatingPointErrorOnlyWhereDeclared() throws IOException {
        String withRoundingError = "a\t1.5000000000000002\nb\t1.5\nc\t20\n";
        assertThat(findDifference(FLOATS, withRoundingError)).isEmpty();
        assertThat(findDifference(EXACT, withRoundingError)).isPresent();
    }

    @Test
    void allowsTiesInAnyOrderOnlyWhereDeclared() throws IOException {
        String swapped = "b\t1.50\na\t1.5\nc\t20\n";
        assertThat(findDifference(TIES, swapped)).isEmpty();
        assertThat(findDifference(EXACT, swapped)).isPresent();
    }

    private Optional<String> findDifference(OutputComparator comparator, String actual) throws IOException {
        return comparator.findDifference(
                Files.writeString(tempDirectory.resolve("expected"), EXPECTED_OUTPUT),
                Files.writeString(tempDirectory.resolve("actual"), actual));
    }
}
