package dev.tally.regex;

import dev.tally.regex.RegexNode.Anchor;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Parses RE2's syntax to a tree, and translates it for SafeRE, which has only the syntax of `java.util.regex`.
final class Re2Parser {
    private static final String FLAG_LETTERS = "imsU";
    private static final int IGNORE_CASE = 1;
    private static final int MULTILINE = 2;
    private static final int DOT_ALL = 4;
    private static final int UNGREEDY = 8;
    private static final int MAX_REPETITIONS = 1000;
    private static final int MAX_DEPTH = 250;

    private final Re2Lexer lexer;
    private final StringBuilder javaSyntax = new StringBuilder();
    private final SortedMap<Integer, String> groupNames = new TreeMap<>();
    private final Set<Anchor> anchors = EnumSet.noneOf(Anchor.class);
    private int groupCount;
    private int flags;
    private int depth;

    /// A parsed pattern. `javaSyntax` is equivalent to it, given the flags `UNIX_LINES` and `UNICODE_CASE`.
    record Result(
            RegexNode root,
            String javaSyntax,
            int groupCount,
            SortedMap<Integer, String> groupNames,
            Set<Anchor> anchors) {}

    private Re2Parser(String source) {
        lexer = new Re2Lexer(source);
    }

    /// Throws `PatternSyntaxException` if `source` is invalid.
    static Result parse(String source) {
        Re2Parser parser = new Re2Parser(source);
        RegexNode root = parser.parseAlternation();
        if (parser.lexer.hasNext()) {
            throw parser.lexer.createError("unmatched )");
        }
        return new Result(root, parser.javaSyntax.toString(), parser.groupCount, parser.groupNames, parser.anchors);
    }

    private RegexNode parseAlternation() {
        List<RegexNode> alternatives = new ArrayList<>(List.of(parseConcatenation()));
        while (lexer.accept("|")) {
            javaSyntax.append('|');
            alternatives.add(parseConcatenation());
        }
        return new RegexNode.Alternation(alternatives);
    }

    private RegexNode parseConcatenation() {
        List<RegexNode> children = new ArrayList<>();
        int outerDepth = depth;
        int childOffset = 0;
        boolean followsRepetition = false;
        while (lexer.hasNext() && !lexer.startsWith("|") && !lexer.startsWith(")")) {
            int offset = javaSyntax.length();
            boolean isRepetition = isAtRepetition();
            if (isRepetition) {
                if (children.isEmpty() || followsRepetition) {
                    throw lexer.createError("a repetition operator has nothing to repeat");
                }
                if (children.getLast() instanceof RegexNode.Repetition) {
                    // As in `a*(?i)*`, which Java's syntax can express only with a group.
                    enterGroup();
                    javaSyntax.insert(childOffset, "(?:").append(')');
                }
                children.add(parseRepetition(children.removeLast()));
            } else if (lexer.accept("\\Q")) {
                while (lexer.hasNext() && !lexer.accept("\\E")) {
                    childOffset = javaSyntax.length();
                    children.add(emitCharacterClass(Re2Lexer.quoteLiteral(lexer.readCodePoint())));
                }
            } else {
                RegexNode child = lexer.accept("(") ? parseGroup() : parseAtom();
                if (child != null) {
                    childOffset = offset;
                    children.add(child);
                }
            }
            followsRepetition = isRepetition;
        }
        depth = outerDepth;
        return new RegexNode.Concatenation(children);
    }

    private boolean isAtRepetition() {
        return lexer.startsWith("*") || lexer.startsWith("+") || lexer.startsWith("?") || lexer.isAtCountedRepetition();
    }

    private RegexNode parseRepetition(RegexNode child) {
        int operator = lexer.readCodePoint();
        int min = operator == '+' ? 1 : 0;
        int max = operator == '?' ? 1 : RegexNode.UNBOUNDED;
        javaSyntax.appendCodePoint(operator);
        if (operator == '{') {
            String counts = lexer.readUntil("}");
            int comma = counts.indexOf(',');
            min = Integer.parseInt(comma < 0 ? counts : counts.substring(0, comma));
            max = counts.endsWith(",") ? RegexNode.UNBOUNDED : Integer.parseInt(counts.substring(comma + 1));
            if (Math.max(min, max) > MAX_REPETITIONS) {
                throw lexer.createError("{" + counts + "} exceeds the limit of " + MAX_REPETITIONS + " repetitions");
            }
            javaSyntax.append(counts).append('}');
        }
        boolean greedy = lexer.accept("?") == hasFlag(UNGREEDY);
        javaSyntax.append(greedy ? "" : "?");
        return new RegexNode.Repetition(child, min, max, greedy);
    }

    private RegexNode parseAtom() {
        Anchor anchor = parseAnchor();
        if (anchor == null) {
            return emitCharacterClass(lexer.readCharacterClass());
        }
        javaSyntax.append(anchor.javaSyntax);
        anchors.add(anchor);
        return anchor;
    }

    private @Nullable Anchor parseAnchor() {
        if (lexer.accept("^")) {
            return hasFlag(MULTILINE) ? Anchor.LINE_START : Anchor.TEXT_START;
        }
        if (lexer.accept("$")) {
            return hasFlag(MULTILINE) ? Anchor.LINE_END : Anchor.TEXT_END;
        }
        for (Anchor anchor : Anchor.values()) {
            if (anchor.javaSyntax.startsWith("\\") && lexer.accept(anchor.javaSyntax)) {
                return anchor;
            }
        }
        return null;
    }

    private RegexNode emitCharacterClass(String translated) {
        // Flags are given on each class, because RE2 applies a repetition after `(?i)` to what precedes it.
        String flagLetters = (hasFlag(IGNORE_CASE) ? "i" : "") + (hasFlag(DOT_ALL) ? "s" : "");
        String withFlags = flagLetters.isEmpty() ? translated : "(?" + flagLetters + ":" + translated + ")";
        javaSyntax.append(withFlags);
        return new RegexNode.CharacterClass(withFlags, hasFlag(IGNORE_CASE) ? -1 : Re2Lexer.unquoteLiteral(translated));
    }

    /// Returns null for `(?flags)`, which applies to the rest of the enclosing group.
    private @Nullable RegexNode parseGroup() {
        int outerFlags = flags;
        int group = 0;
        if (lexer.startsWith("?=") || lexer.startsWith("?!") || lexer.startsWith("?<=") || lexer.startsWith("?<!")) {
            throw lexer.createError("look-around is not supported");
        }
        if (lexer.accept("?P<") || lexer.accept("?<")) {
            group = ++groupCount;
            addGroupName(lexer.readUntil(">"));
        } else if (lexer.accept("?")) {
            parseFlags();
            if (lexer.accept(")")) {
                return null;
            }
            lexer.readCodePoint();
        } else {
            group = ++groupCount;
        }
        enterGroup();
        javaSyntax.append(group > 0 ? "(" : "(?:");
        RegexNode body = parseAlternation();
        if (!lexer.accept(")")) {
            throw lexer.createError("missing )");
        }
        javaSyntax.append(')');
        depth--;
        flags = outerFlags;
        return group > 0 ? new RegexNode.Capture(body, group) : body;
    }

    private void enterGroup() {
        if (++depth > MAX_DEPTH) {
            throw lexer.createError("groups are nested deeper than the limit of " + MAX_DEPTH);
        }
    }

    private void addGroupName(String name) {
        if (!name.matches("[\\p{L}\\p{M}\\p{N}\\p{Pc}]+")) {
            throw lexer.createError(
                    "the group name " + Identifiers.quote(name) + " must be letters, digits and underscores");
        }
        if (groupNames.containsValue(name)) {
            throw lexer.createError("two groups are named " + Identifiers.quote(name));
        }
        groupNames.put(groupCount, name);
    }

    private void parseFlags() {
        boolean enabled = true;
        while (!lexer.startsWith(")") && !lexer.startsWith(":")) {
            enabled = enabled && !lexer.accept("-");
            int bit = FLAG_LETTERS.indexOf(lexer.readCodePoint());
            if (bit < 0) {
                throw lexer.createError("the flags after (? are i, m, s and U");
            }
            flags = enabled ? flags | 1 << bit : flags & ~(1 << bit);
        }
    }

    private boolean hasFlag(int flag) {
        return (flags & flag) != 0;
    }
}
