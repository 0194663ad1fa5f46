package dev.tally.regex;

import dev.tally.InvalidJobException;
import dev.tally.util.Identifiers;
import java.util.SortedMap;
import java.util.regex.PatternSyntaxException;
import org.safere.Pattern;
import org.safere.Utf8Input;
import org.safere.Utf8Matcher;

/// A valid regular expression in RE2's syntax, for UTF-8 text.
public final class Regex {
    private final Re2Parser.Result parsed;
    private final Pattern pattern;

    /// @param options `i` to ignore case unless a `c` follows, and `s` for a dot that matches line ends
    public Regex(String source, String options) {
        String flags = (options.lastIndexOf('i') > options.lastIndexOf('c') ? "(?i)" : "")
                + (options.contains("s") ? "(?s)" : "");
        try {
            parsed = Re2Parser.parse(flags + source);
            pattern = compile(parsed.javaSyntax());
        } catch (PatternSyntaxException e) {
            throw new InvalidJobException(
                    "the regular expression " + Identifiers.quote(source) + " is not valid: " + e.getDescription(),
                    "Patterns have RE2's syntax and run in linear time, so they have no back-references or look-around.");
        }
    }

    static Pattern compile(String javaSyntax) {
        return Pattern.compile(javaSyntax, Pattern.UNIX_LINES | Pattern.UNICODE_CASE);
    }

    public RegexMatcher createMatcher() {
        return new RegexMatcher(this);
    }

    RegexNode getRoot() {
        return parsed.root();
    }

    /// The matcher's offsets count from `start`.
    Utf8Matcher createLibraryMatcher(byte[] bytes, int start, int length) {
        return pattern.matcher(Utf8Input.trusted(bytes, start, length));
    }

    /// Returns whether SafeRE finds the same start of a match as RE2. Its multiline `^` does not match after a final
    /// line feed, and it cannot evaluate an anchor in a suffix of the text.
    boolean supportsDfaSearch(boolean isWholeText) {
        return isWholeText
                ? !parsed.anchors().contains(RegexNode.Anchor.LINE_START)
                : parsed.anchors().isEmpty();
    }

    public int getGroupCount() {
        return parsed.groupCount();
    }

    /// Returns the names of the named groups, keyed by group number.
    public SortedMap<Integer, String> getGroupNames() {
        return parsed.groupNames();
    }
}
