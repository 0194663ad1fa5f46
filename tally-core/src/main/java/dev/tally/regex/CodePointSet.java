package dev.tally.regex;

import java.util.BitSet;
import org.safere.Pattern;

/// A character class. It caches SafeRE's answer for each code point, so that all matchers agree on classes and case
/// folding. Not thread-safe.
final class CodePointSet {
    private final Pattern pattern;
    private final BitSet known = new BitSet();
    private final BitSet members = new BitSet();

    CodePointSet(String javaSyntax) {
        pattern = Regex.compile(javaSyntax);
    }

    boolean contains(int codePoint) {
        if (!known.get(codePoint)) {
            known.set(codePoint);
            members.set(
                    codePoint, pattern.matcher(Character.toString(codePoint)).matches());
        }
        return members.get(codePoint);
    }
}
