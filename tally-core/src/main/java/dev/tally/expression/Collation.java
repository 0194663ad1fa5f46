package dev.tally.expression;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import dev.tally.sql.SourceSpan;
import dev.tally.util.CombiningMarks;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A locale-specific collation. ICU is loaded only by jobs that use one.
final class Collation {
    private final @Nullable Collator collator;

    Collation(String name, SourceSpan span) {
        collator = isNatural(name) ? null : createCollator(name, span);
    }

    /// Whether `name` is the collation that orders digit runs by value, and other characters by code point.
    static boolean isNatural(@Nullable String name) {
        return "natural".equalsIgnoreCase(name);
    }

    private static Collator createCollator(String name, SourceSpan span) {
        ULocale locale = ULocale.forLanguageTag(name.replace('_', '-'));
        if (!List.of(ULocale.getISOLanguages()).contains(locale.getLanguage())) {
            throw span.createError(
                    "there is no collation " + Identifiers.quote(name),
                    "Name a language, as in collate zh, collate de or collate sv-FI, or write collate natural.");
        }
        Collator collator = Collator.getInstance(locale);
        collator.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
        return collator;
    }

    /// Each digit run becomes a zero, the digit count of its length, its length, and its digits without leading zeros.
    private static byte[] createNaturalKey(String text) {
        StringBuilder expanded = new StringBuilder();
        for (int start = 0, end; start < text.length(); start = end) {
            end = start;
            while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
                end++;
            }
            if (end == start) {
                expanded.append(text.charAt(end++));
                continue;
            }
            int first = start;
            while (first < end && text.charAt(first) == '0') {
                first++;
            }
            String length = Integer.toString(end - first);
            expanded.append('0').append(length.length()).append(length).append(text, first, end);
        }
        byte[] bytes = SwarBytes.toPaddedArray(expanded.toString());
        byte[] key = new byte[SwarBytes.getUnpaddedLength(bytes) + 1];
        for (int i = 0; i < key.length - 1; i++) {
            key[i] = (byte) (bytes[i] + 1);
        }
        return key;
    }

    /// Returns the collation key of `text`. Its only zero byte is the terminator, so keys are prefix-free.
    byte[] encodeKey(String text, boolean descending) {
        byte[] key = collator == null
                ? createNaturalKey(text)
                : collator.getCollationKey(CombiningMarks.sortLongRuns(text)).toByteArray();
        for (int i = 0; descending && i < key.length; i++) {
            key[i] = (byte) ~key[i];
        }
        return key;
    }
}
