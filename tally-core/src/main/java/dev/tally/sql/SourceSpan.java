package dev.tally.sql;

import dev.tally.InvalidJobException;
import dev.tally.util.DisplayWidth;
import java.io.Serializable;

/// The range of source text that an expression was parsed from.
public record SourceSpan(String source, int start, int end) implements Serializable {
    private static final int CONTEXT_LENGTH = 60;

    public static SourceSpan of(String source) {
        return new SourceSpan(source, 0, source.length());
    }

    /// Returns the span of a reference to the column `name`, in double quotes if an expression needs them.
    public static SourceSpan ofColumn(String name) {
        boolean needsNoQuotes = !name.isEmpty() && !Character.isDigit(name.charAt(0));
        for (int i = 0; needsNoQuotes && i < name.length(); i++) {
            needsNoQuotes = name.charAt(i) == '_' || Character.isLetterOrDigit(name.charAt(i));
        }
        return of(needsNoQuotes ? name : '"' + name.replace("\"", "\"\"") + '"');
    }

    public String getText() {
        return source.substring(start, end);
    }

    public SourceSpan extendTo(SourceSpan last) {
        return new SourceSpan(source, start, last.end);
    }

    public InvalidJobException createError(String message) {
        return createError(message, "");
    }

    /// Creates an exception whose hint underlines this span with carets.
    public InvalidJobException createError(String message, String hint) {
        int from = Math.max(0, start - CONTEXT_LENGTH);
        int highlightEnd = Math.min(end, start + CONTEXT_LENGTH);
        int to = Math.min(source.length(), highlightEnd + CONTEXT_LENGTH);
        String excerpt = source.substring(from, to).replaceAll("\\s", " ");
        String carets = " ".repeat(DisplayWidth.getDisplayWidth(excerpt.substring(0, start - from)))
                + "^"
                        .repeat(Math.max(
                                1, DisplayWidth.getDisplayWidth(excerpt.substring(start - from, highlightEnd - from))));
        return new InvalidJobException(message, excerpt + "\n" + carets + (hint.isEmpty() ? "" : "\n" + hint));
    }
}
