package dev.tally.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The highest-priority path through a pattern: from the start of the text, it takes each first alternative and each
/// repetition greedily. If that path succeeds it is the match, so it can be tried without backtracking.
public final class GreedyPath {
    public sealed interface Step {}

    /// Stores the offset of the start of group `n` as slot `2n`, or of its end as slot `2n + 1`.
    public record Save(int slot) implements Step {}

    public record Literal(String text) implements Step {}

    /// Consumes from `minCount` to `maxCount` characters, as many as possible. `asciiMembers` covers only ASCII.
    @SuppressWarnings("ArrayRecordComponent")
    public record Run(boolean[] asciiMembers, int minCount, int maxCount) implements Step {}

    private final List<Step> steps = new ArrayList<>();
    private boolean isAnchoredAtEnd;

    /// A lazy repetition, until the character that ends it is known.
    private @Nullable Run pendingLazyRun;

    private GreedyPath() {}

    /// Returns null if the path has a repeated group, an anchor inside it, or a lazy repetition without a known end.
    public static @Nullable GreedyPath of(Regex regex) {
        GreedyPath path = new GreedyPath();
        return path.addNode(regex.getRoot()) && path.pendingLazyRun == null ? path : null;
    }

    public List<Step> getSteps() {
        return steps;
    }

    public boolean isAnchoredAtEnd() {
        return isAnchoredAtEnd;
    }

    private boolean addNode(RegexNode node) {
        return switch (node) {
            case RegexNode.Concatenation(List<RegexNode> children) ->
                children.stream().allMatch(this::addNode);
            // Another alternative has priority over a longer lazy repetition.
            case RegexNode.Alternation(List<RegexNode> children) ->
                (pendingLazyRun == null || children.size() == 1) && addNode(children.getFirst());
            case RegexNode.Capture(RegexNode child, int group) ->
                steps.add(new Save(2 * group)) && addNode(child) && steps.add(new Save(2 * group + 1));
            case RegexNode.CharacterClass characters ->
                characters.literal() >= 0 ? addLiteral(characters.literal()) : addRun(characters, 1, 1, true);
            case RegexNode.Repetition(RegexNode.CharacterClass characters, int min, int max, boolean greedy) ->
                addRun(characters, min, max == RegexNode.UNBOUNDED ? Integer.MAX_VALUE : max, greedy);
            case RegexNode.Repetition(RegexNode child, int _, int max, boolean greedy) ->
                max == 1 && greedy && pendingLazyRun == null && addNode(child);
            case RegexNode.Anchor.TEXT_START -> steps.stream().allMatch(Save.class::isInstance);
            case RegexNode.Anchor.TEXT_END -> {
                isAnchoredAtEnd = true;
                pendingLazyRun = null;
                yield true;
            }
            case RegexNode.Anchor _ -> false;
        };
    }

    private boolean addLiteral(int codePoint) {
        // A lazy repetition ends at the first occurrence of the next character.
        if (pendingLazyRun != null && codePoint < 0x80) {
            pendingLazyRun.asciiMembers()[codePoint] = false;
        }
        pendingLazyRun = null;
        String prefix = "";
        if (!steps.isEmpty() && steps.getLast() instanceof Literal(String text)) {
            prefix = text;
            steps.removeLast();
        }
        steps.add(new Literal(prefix + Character.toString(codePoint)));
        return !isAnchoredAtEnd && codePoint != '\n' && codePoint != '\r';
    }

    private boolean addRun(RegexNode.CharacterClass characters, int minCount, int maxCount, boolean isGreedy) {
        if (isAnchoredAtEnd || pendingLazyRun != null) {
            return false;
        }
        boolean[] members = new RegexProgram.ByteClass(characters.javaSyntax()).asciiMembers;
        // The path is applied to lines, which are not copied out of their chunk.
        members['\n'] = false;
        members['\r'] = false;
        Run run = new Run(Arrays.copyOf(members, 0x80), minCount, maxCount);
        pendingLazyRun = isGreedy ? null : run;
        return steps.add(run);
    }
}
