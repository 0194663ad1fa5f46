package dev.tally.format.text;

import dev.tally.regex.GreedyPath;
import dev.tally.util.SwarBytes;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/// Applies a pattern's [GreedyPath] to all lines of a batch in lockstep. It parses most log lines faster than a
/// [RegexMatcher], which decides the others.
final class GreedyRegexMatcher {
    private final List<Consumer<BatchCursor>> steps = new ArrayList<>();
    private final boolean isAnchoredAtEnd;

    /// @param fieldGroups the group number of each field, in ascending order
    /// @param bounds receives the offsets by row of the start of field `n` at `2n`, and of its end at `2n + 1`
    GreedyRegexMatcher(GreedyPath path, int[] fieldGroups, int[][] bounds) {
        isAnchoredAtEnd = path.isAnchoredAtEnd();
        for (GreedyPath.Step step : path.getSteps()) {
            switch (step) {
                case GreedyPath.Save(int slot) -> {
                    int field = Arrays.binarySearch(fieldGroups, slot / 2);
                    if (field >= 0) {
                        int[] offsets = bounds[2 * field + slot % 2];
                        steps.add(cursor -> cursor.saveOffsets(offsets));
                    }
                }
                case GreedyPath.Literal(String text) -> {
                    byte[] bytes = SwarBytes.toPaddedArray(text);
                    steps.add(cursor -> cursor.matchLiteral(bytes));
                }
                case GreedyPath.Run run ->
                    steps.add(new CharClassMatcher(run.asciiMembers(), run.minCount(), run.maxCount())::advance);
            }
        }
    }

    /// Stores the field bounds of the rows that match, and returns the other rows, backed by `scratch`.
    SelectionVector matchRows(BatchCursor cursor, SelectionVector rows, int[] scratch) {
        cursor.begin(rows);
        for (Consumer<BatchCursor> step : steps) {
            step.accept(cursor);
        }
        return cursor.selectUnmatched(rows, isAnchoredAtEnd, scratch);
    }
}
