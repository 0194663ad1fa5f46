package dev.tally.expression;

import dev.tally.sql.Expr;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One key of a sort order.
///
/// @param locale the collation for text, or null for code point order
public record SortKey(
        Expr value, Role role, boolean descending, @Nullable String locale) implements Serializable {
    /// An implicit key, which never makes a row bad.
    public static SortKey ascending(Expr value) {
        return new SortKey(value, Role.IMPLICIT, false, null);
    }

    /// Orders groups by the values of their keys, and then by the keys' text.
    public static List<SortKey> orderGroups(List<Expr> values) {
        List<SortKey> keys = new ArrayList<>();
        for (Role role : List.of(Role.IMPLICIT, Role.RAW_TEXT_TIE_BREAK)) {
            for (Expr value : values) {
                keys.add(new SortKey(value, role, false, null));
            }
        }
        return keys;
    }

    public static List<SortKey> concatenate(List<SortKey> first, List<SortKey> second) {
        List<SortKey> keys = new ArrayList<>(first);
        keys.addAll(second);
        return keys;
    }

    public SortKey withValue(Expr other) {
        return new SortKey(other, role, descending, locale);
    }

    /// Returns `x` if this key is `_key(x)` or `text(_key(x))`, which are equal exactly where `--by x` finds the rows
    /// equal. Returns null for any other key.
    public @Nullable Expr findGroupKey() {
        Expr key = value instanceof Expr.Call cast && cast.function().equals("text") ? cast.getArgument(0) : value;
        return key instanceof Expr.Call call && call.function().equals("_key") ? call.getArgument(0) : null;
    }

    /// The origin of a sort key.
    public enum Role {
        /// The job specifies this key, so an ambiguous value is a row error.
        EXPLICIT,
        /// The default order of groups or `--per` values, which accepts every value.
        IMPLICIT,
        /// Follows an implicit key, and orders equal values with different raw text, such as `010` and `10`.
        RAW_TEXT_TIE_BREAK
    }
}
