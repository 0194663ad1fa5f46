package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.InputFormat;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.InputFile;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.json.JsonPathCollector;
import dev.tally.format.text.FileFormat;
import dev.tally.util.Identifiers;
import dev.tally.util.Limits;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/// Infers the fields of a JSON Lines file.
final class JsonSniffer {
    /// With more paths, the keys are probably data, and each further line adds some that no job reads.
    private static final int MANY_PATHS = 256;

    private JsonSniffer() {}

    static boolean isApplicable(InputFile file, Chunk sample, ReaderOptions options) {
        if (options.readOptions.layout().format() != null || options.delimiter != null) {
            return options.readOptions.layout().format() == InputFormat.JSONL
                    || options.readOptions.layout().format() == InputFormat.JSON;
        }
        return switch (file.getExtension()) {
            case "jsonl", "ndjson", "json" -> true;
            case "csv", "tsv" -> false;
            default -> startsWithObject(sample);
        };
    }

    /// An object followed by a tab is a delimited field, as in Hadoop's key-value output.
    private static boolean startsWithObject(Chunk sample) {
        String prefix = getPrefix(sample);
        if (!prefix.startsWith("{") || !prefix.substring(1).strip().startsWith("\"")) {
            return false;
        }
        int end = LineTerminators.skipLines(sample.bytes, sample.from, sample.to, 1);
        return !SwarBytes.decodeUtf8(sample.bytes, sample.from, end - sample.from)
                .strip()
                .contains("}\t");
    }

    private static String getPrefix(Chunk sample) {
        return SwarBytes.decodeUtf8(sample.bytes, sample.from, Math.min(64, sample.to - sample.from))
                .strip();
    }

    /// An object, or a field absent from the sample, becomes a column if the job references it.
    ///
    /// @param requiredNames the case-folded names that only the file can provide
    static FileSchema sniffSchema(
            InputFile file,
            Chunk sample,
            RequiredColumns requiredColumns,
            List<String> requiredNames,
            int comment,
            List<String> warnings) {
        Set<String> objects = new HashSet<>();
        List<String> fields = new ArrayList<>(JsonPathCollector.collectPaths(
                sample, objects, (lineCount, paths) -> isSufficient(lineCount, paths, requiredColumns)));
        if (fields.isEmpty()
                && !getPrefix(sample).isEmpty()
                && !getPrefix(sample).startsWith("{}")) {
            throw new DataException(
                    file.name() + " is not JSON Lines or an array of objects",
                    "jq -c . converts objects that span lines, and jq .NAME extracts a nested array.");
        }
        if (fields.size() > Limits.MAX_COLUMNS) {
            throw new DataException(file.name() + " has more than the limit of " + Limits.MAX_COLUMNS + " fields", "");
        }
        Set<Integer> flattenedFields =
                requiredColumns.selectsAll() ? findParentFields(fields, objects) : new HashSet<>();
        List<String> objectPaths = List.copyOf(objects);
        List<String> unsampledFields = new ArrayList<>();
        for (String name :
                fields.isEmpty() ? Set.<String>of() : requiredColumns.names().keySet()) {
            int fieldIndex = FileSchema.findField(name, fields);
            flattenedFields.remove(fieldIndex);
            if (fieldIndex != -1
                    || !requiredNames.contains(Identifiers.canonicalize(name))
                    || FileSchema.findField(name, unsampledFields) != -1) {
                continue;
            }
            int objectIndex = FileSchema.findField(name, objectPaths);
            if (objectIndex >= 0) {
                fields.add(objectPaths.get(objectIndex));
            } else if (!sample.isLast) {
                unsampledFields.add(name);
                warnings.add("no sampled row has a field " + Identifiers.quote(name));
            }
        }
        int sampledFieldCount = fields.size();
        fields.addAll(unsampledFields);
        return new FileSchema(
                new FileFormat.JsonLines(
                        fields, sampledFieldCount, flattenedFields, requiredColumns.selectsAll(), comment),
                fields);
    }

    /// The first lines are always read, because their unused fields are evidence for the formats of the others.
    private static boolean isSufficient(int lineCount, Set<String> paths, RequiredColumns requiredColumns) {
        return paths.size() > MANY_PATHS
                && lineCount >= SampleLines.MAX_LINES
                && !requiredColumns.selectsAll()
                && paths.containsAll(requiredColumns.names().keySet())
                && paths.containsAll(requiredColumns.optionalNames());
    }

    /// Returns the fields that are non-empty objects in some rows and other values in others.
    private static Set<Integer> findParentFields(List<String> fields, Set<String> objects) {
        NavigableSet<String> sorted = new TreeSet<>(fields);
        Set<Integer> parents = new HashSet<>();
        for (int fieldIndex = 0; fieldIndex < fields.size(); fieldIndex++) {
            if (objects.contains(fields.get(fieldIndex))
                    && JsonPathCollector.hasDescendant(sorted, fields.get(fieldIndex))) {
                parents.add(fieldIndex);
            }
        }
        return parents;
    }
}
