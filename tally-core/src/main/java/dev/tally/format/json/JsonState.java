package dev.tally.format.json;

import dev.tally.hash.BytesHashTable;
import org.jspecify.annotations.Nullable;

/// A state of the [SpeculativeJsonParser]: a position in a line's structure at which a value occurs. Its ancestors are
/// the open brackets, so every line that the parser accepts is well formed.
final class JsonState {
    /// The state of the enclosing array or object; null for the line itself.
    final @Nullable JsonState parent;

    final boolean isArrayElement;
    final int depth;

    /// The path of an object at this position, if its members matter; otherwise null.
    @Nullable
    JsonPathNode objectPath;

    /// The field that stores a scalar or an array at this position, or -1.
    int field = -1;

    /// The field that stores an object at this position, or -1.
    int objectField = -1;

    /// Whether a scalar or an array at this position lacks an output column, which only the full parser reports.
    boolean isUnmapped;

    /// Whether that applies to the members of an object at this position that have no field.
    boolean rejectsUnmapped;

    /// The offset of the opening bracket of the current value, if it is stored.
    int bracketOffset;

    @Nullable
    JsonState element;

    /// The state that the unused members share once `members` is full.
    @Nullable
    JsonState otherMember;

    /// Maps a member's raw name to the index of its state.
    @Nullable
    BytesHashTable members;

    /// The first of the cached transitions that follow a scalar at this position.
    @Nullable
    JsonTransition transitions;

    int transitionCount;

    /// The number of times that the parser has reached this state, and has found no transition, since the last check.
    long visitCount;

    int missCount;

    /// Whether the unused members that follow are too varied to predict, and so are skipped before each transition.
    boolean skipsMembers;

    JsonState(@Nullable JsonState parent, boolean isArrayElement) {
        this.parent = parent;
        this.isArrayElement = isArrayElement;
        depth = parent == null ? 0 : parent.depth + 1;
    }

    /// Whether no part of a value at this position matters.
    boolean isUnused() {
        return objectPath == null && field < 0 && !isUnmapped;
    }
}
