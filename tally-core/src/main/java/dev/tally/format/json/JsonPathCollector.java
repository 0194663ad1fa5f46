package dev.tally.format.json;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.BiPredicate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/// Collects the field paths in a sample of JSON Lines.
public final class JsonPathCollector {
    private static final int MAX_NAMES_PER_FACTORY = 200;

    private JsonPathCollector() {}

    /// Returns the paths of the values in `sample`, in order of first occurrence.
    ///
    /// @param objectPaths receives the paths whose values are objects
    /// @param isSufficient given the number of lines read and their paths, whether to skip the other lines
    public static List<String> collectPaths(
            Chunk sample, Set<String> objectPaths, BiPredicate<Integer, Set<String>> isSufficient) {
        Set<String> paths = new LinkedHashSet<>();
        JsonFactory factory = FullJsonParser.JSON_FACTORY;
        int factoryStart = 0;
        int lineCount = 0;
        for (int start = sample.from, end; start < sample.to && !isSufficient.test(lineCount++, paths); start = end) {
            end = LineTerminators.findLineStart(sample.bytes, start + 1, sample.to);
            // A parser with a new name copies all the names that its factory has seen.
            if (paths.size() > factoryStart + MAX_NAMES_PER_FACTORY) {
                factory = factory.copy();
                factoryStart = paths.size();
            }
            paths.addAll(collectLinePaths(factory, sample.bytes, start, end, objectPaths));
        }
        return List.copyOf(paths);
    }

    /// Returns whether any of `paths` is nested under `path`.
    public static boolean hasDescendant(NavigableSet<String> paths, String path) {
        String next = paths.ceiling(path + ".");
        return next != null && next.startsWith(path + ".");
    }

    /// Returns an empty set for a malformed line, which the scan reports later.
    private static Set<String> collectLinePaths(
            JsonFactory factory, byte[] bytes, int start, int end, Set<String> objectPaths) {
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), bytes, start, end - start)) {
            Set<String> linePaths = new LinkedHashSet<>();
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                collectObjectPaths(parser, "", linePaths, objectPaths);
            }
            return linePaths;
        } catch (JacksonException e) {
            return new HashSet<>();
        }
    }

    private static void collectObjectPaths(
            JsonParser parser, String prefix, Set<String> paths, Set<String> objectPaths) {
        for (String name; (name = parser.nextName()) != null; ) {
            String path = prefix + name;
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                objectPaths.add(path);
                collectObjectPaths(parser, path + ".", paths, objectPaths);
            } else {
                paths.add(path);
                parser.skipChildren();
            }
        }
    }
}
