package dev.tally.format.json;

import dev.tally.format.text.FileFormat;
import dev.tally.util.Identifiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A trie node for a JSON path such as `a.b`, with the index of its field. Children are created on demand.
final class JsonPathNode {
    /// Bounds memory use for objects whose keys are data, which have unlimited distinct paths.
    private static final int MAX_CACHED_CHILDREN = 4096;

    private static final long[] NO_NAME_LENGTHS = new long[256];

    final String path;

    /// The field index, or -1.
    final int fieldIndex;

    /// Whether the field's path matches case-sensitively.
    final boolean isExactMatch;

    /// Whether a used field is nested under this path.
    final boolean hasUsedDescendant;

    /// The path prefix of the children.
    private final String prefix;

    private final PathIndex index;
    private final Map<String, JsonPathNode> children = new HashMap<>();

    /// By [#hashEnds] of a name: a bit for each length, modulo 64, at which the name may be that of a used path or of
    /// an ancestor of one.
    private final long[] usedNameLengths;

    private String name = "";
    private @Nullable JsonPathNode firstChild;
    private @Nullable JsonPathNode nextSibling;

    /// The field indexes by exact and by case-folded path, and the case-folded paths of the used fields.
    private record PathIndex(Map<String, Integer> exact, Map<String, Integer> folded, NavigableSet<String> usedPaths) {}

    private JsonPathNode(String path, String prefix, PathIndex index) {
        this.path = path;
        this.prefix = prefix;
        this.index = index;
        String folded = Identifiers.canonicalize(path);
        isExactMatch = index.exact().containsKey(path);
        fieldIndex = index.exact().getOrDefault(path, index.folded().getOrDefault(folded, -1));
        hasUsedDescendant = JsonPathCollector.hasDescendant(index.usedPaths(), folded);
        usedNameLengths = hasUsedDescendant || prefix.isEmpty() ? collectNameLengths(prefix, index) : NO_NAME_LENGTHS;
    }

    private static long[] collectNameLengths(String prefix, PathIndex index) {
        long[] lengths = NO_NAME_LENGTHS.clone();
        String foldedPrefix = Identifiers.canonicalize(prefix);
        int start = foldedPrefix.length();
        for (String usedPath : index.usedPaths().tailSet(foldedPrefix)) {
            if (!usedPath.startsWith(foldedPrefix)) {
                break;
            }
            for (int end = start + 1; end <= usedPath.length(); end++) {
                if (end == usedPath.length() || usedPath.charAt(end) == '.') {
                    lengths[hashEnds(usedPath.charAt(start), usedPath.charAt(end - 1))] |= 1L << (end - start);
                }
            }
        }
        return lengths;
    }

    /// Hashes the low five bits of a name's first and last characters, which ignore their case.
    private static int hashEnds(int first, int last) {
        return (first & 31) << 3 ^ (last & 31);
    }

    /// Creates the node for the top-level object.
    static JsonPathNode createRoot(FileFormat.JsonLines format, boolean[] used) {
        List<String> fields = format.fields();
        PathIndex index = new PathIndex(new HashMap<>(), new HashMap<>(), new TreeSet<>());
        for (int field = 0; field < fields.size(); field++) {
            String folded = Identifiers.canonicalize(fields.get(field));
            index.exact().putIfAbsent(fields.get(field), field);
            // When all fields are written, a case-insensitive match would lose the name of a different field.
            if (!format.rejectsUnknownFields() || field >= format.sampledFieldCount()) {
                index.folded().putIfAbsent(folded, field);
            }
            if (used[field]) {
                index.usedPaths().add(folded);
            }
        }
        return new JsonPathNode("", "", index);
    }

    /// Predicts the child from `previous` and compares names by identity, because the parser interns names and
    /// field order is usually stable.
    ///
    /// @param previous the preceding field of the object, or `this` for the first field
    @SuppressWarnings("ReferenceEquality")
    JsonPathNode getChild(String name, JsonPathNode previous) {
        JsonPathNode expected = previous == this ? firstChild : previous.nextSibling;
        if (expected == null || expected.name != name) {
            expected = getChild(name);
            expected.name = name;
            if (previous == this) {
                firstChild = expected;
            } else if (children.size() < MAX_CACHED_CHILDREN) {
                previous.nextSibling = expected;
            }
        }
        return expected;
    }

    /// Returns false if neither the child with the ASCII name in `[start, end)` nor any descendant of it is used.
    boolean mayUseChild(byte[] bytes, int start, int end) {
        // Folding a name also trims it.
        return start == end
                || bytes[start] == ' '
                || bytes[end - 1] == ' '
                || (usedNameLengths[hashEnds(bytes[start], bytes[end - 1])] >>> (end - start) & 1) != 0;
    }

    JsonPathNode getChild(String name) {
        JsonPathNode child = children.get(name);
        if (child == null) {
            child = new JsonPathNode(prefix + name, prefix + name + ".", index);
            if (children.size() < MAX_CACHED_CHILDREN) {
                children.put(name, child);
            }
        }
        return child;
    }
}
