package dev.tally.regex;

import java.util.List;

/// The syntax tree of a regular expression.
sealed interface RegexNode {
    int UNBOUNDED = -1;

    /// Matches one code point.
    ///
    /// @param javaSyntax a SafeRE pattern for it, with its flags
    /// @param literal the only code point that it matches, if the pattern spells that out; otherwise -1
    record CharacterClass(String javaSyntax, int literal) implements RegexNode {}

    record Concatenation(List<RegexNode> children) implements RegexNode {}

    record Alternation(List<RegexNode> children) implements RegexNode {}

    /// Repeats `child` from `min` to `max` times, where `max` may be [#UNBOUNDED].
    record Repetition(RegexNode child, int min, int max, boolean greedy) implements RegexNode {}

    record Capture(RegexNode child, int group) implements RegexNode {}

    /// A zero-width assertion.
    enum Anchor implements RegexNode {
        TEXT_START("\\A"),
        TEXT_END("\\z"),
        LINE_START("(?m:^)"),
        LINE_END("(?m:$)"),
        WORD_BOUNDARY("\\b"),
        NOT_WORD_BOUNDARY("\\B");

        final String javaSyntax;

        Anchor(String javaSyntax) {
            this.javaSyntax = javaSyntax;
        }

        /// Returns whether the assertion holds at `offset` of the text `[start, end)`.
        boolean isAt(byte[] bytes, int start, int end, int offset) {
            int previous = offset == start ? '\n' : bytes[offset - 1];
            int next = offset == end ? '\n' : bytes[offset];
            return switch (this) {
                case TEXT_START -> offset == start;
                case TEXT_END -> offset == end;
                case LINE_START -> previous == '\n';
                case LINE_END -> next == '\n';
                case WORD_BOUNDARY -> isWordByte(previous) != isWordByte(next);
                case NOT_WORD_BOUNDARY -> isWordByte(previous) == isWordByte(next);
            };
        }

        private static boolean isWordByte(int value) {
            return value == '_' || (value > 0 && Character.isLetterOrDigit(value));
        }
    }
}
