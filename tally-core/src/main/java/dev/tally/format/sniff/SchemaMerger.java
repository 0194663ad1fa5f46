package dev.tally.format.sniff;

import static java.util.Objects.requireNonNull;

import dev.tally.DataException;
import dev.tally.TallyException;
import dev.tally.format.text.ColumnMapping;
import dev.tally.format.text.FileFormat;
import dev.tally.sql.Parser;
import dev.tally.sql.SourceSpan;
import dev.tally.type.ColumnType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import dev.tally.util.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Merges the file schemas by column name, and maps each merged column to its field in each file.
public final class SchemaMerger {
    /// Files with disjoint columns need memory quadratic in the number of files.
    private static final int MAX_ABSENT_FIELDS = 50_000_000;

    /// @param fieldIndexes the field index in each file, or -1
    /// @param partitionKey the case-folded partition key that supplies the value if a file lacks the field, or
    /// empty
    private record MergedColumn(String name, List<Integer> fieldIndexes, String partitionKey) {}

    private final List<SniffResult> sniffResults;
    private final List<MergedColumn> columns = new ArrayList<>();
    private final Map<String, Integer> indexByName = new HashMap<>();

    /// The partition keys from directory names, by case-folded name.
    private final Map<String, String> partitionKeys = new LinkedHashMap<>();

    private final Set<String> keysWithEmptyValue = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<ValueFormat> columnFormats = new ArrayList<>();
    private final ValueFormat valueFormat;
    private final int visibleCount;
    private ColumnMapping lastMapping = new ColumnMapping(List.of(), List.of());

    /// @param sniffResults the results for the non-empty files
    public SchemaMerger(List<SniffResult> sniffResults, RequiredColumns requiredColumns, ReaderOptions options) {
        this.sniffResults = sniffResults;
        for (SniffResult sniffResult : sniffResults) {
            for (Map.Entry<String, @Nullable String> partition :
                    sniffResult.file().partitionValues().entrySet()) {
                String key = Identifiers.canonicalize(partition.getKey());
                partitionKeys.putIfAbsent(key, partition.getKey());
                if ("".equals(partition.getValue())) {
                    keysWithEmptyValue.add(key);
                }
            }
        }
        if (requiredColumns.selectsAll() && sniffResults.isEmpty()) {
            options.columns.forEach(name -> addColumn(name, List.of()));
        } else if (requiredColumns.selectsAll()) {
            addAllColumns();
        }
        visibleCount = columns.size();
        for (Map.Entry<String, SourceSpan> name : requiredColumns.names().entrySet()) {
            List<Integer> fieldIndexes = findFieldIndexes(name.getKey());
            checkResolved(name.getKey(), fieldIndexes, name.getValue());
            addColumn(name.getKey(), fieldIndexes);
        }
        for (String name : requiredColumns.optionalNames()) {
            List<Integer> fieldIndexes = findFieldIndexes(name);
            if (!fieldIndexes.contains(FileSchema.AMBIGUOUS)
                    && !sniffResults.isEmpty()
                    && findFileWithoutColumn(name, fieldIndexes) < 0) {
                addColumn(name, fieldIndexes);
            }
        }
        for (MergedColumn column : columns) {
            columnFormats.add(new ValueFormatResolver(sniffResults, column.fieldIndexes(), warnings).resolve(options));
        }
        valueFormat = options.getAssumedValueFormat();
    }

    /// Adds every column of every file, followed by the partition columns.
    private void addAllColumns() {
        Map<String, MergedColumn> columnsByKey = new LinkedHashMap<>();
        long totalFieldCount = 0;
        for (SniffResult sniffResult : sniffResults) {
            totalFieldCount += sniffResult.schema().visibleCount();
        }
        for (int fileIndex = 0; fileIndex < sniffResults.size(); fileIndex++) {
            FileSchema fileSchema = sniffResults.get(fileIndex).schema();
            if (fileSchema.hasColumnNames() != sniffResults.getFirst().schema().hasColumnNames()) {
                throw new DataException(
                        "only one of " + getFileName(0) + " and " + getFileName(fileIndex) + " seems to have a header",
                        "Name the columns with --columns, or use --header or --no-header.");
            }
            Set<String> usedKeys = new HashSet<>();
            for (int fieldIndex = 0; fieldIndex < fileSchema.visibleCount(); fieldIndex++) {
                String label = fileSchema.names().get(fieldIndex);
                String key = Identifiers.canonicalize(label);
                getOrCreateColumn(columnsByKey, usedKeys.add(key) ? key : key + "\n" + fieldIndex, label)
                        .fieldIndexes()
                        .set(fileIndex, fieldIndex);
                checkColumnCount(columnsByKey.size(), totalFieldCount);
            }
        }
        for (Map.Entry<String, String> partition : partitionKeys.entrySet()) {
            if (!partition.getKey().equals(Parser.FILENAME_COLUMN)) {
                getOrCreateColumn(columnsByKey, partition.getKey(), partition.getValue());
            }
        }
        if (columnsByKey.isEmpty()) {
            throw new DataException(
                    getFileName(0) + " has no field in its sample, so there is no column to write",
                    "Name the columns with --select.");
        }
        columns.addAll(columnsByKey.values());
        for (MergedColumn column : columns) {
            if (column.partitionKey().isEmpty() && column.fieldIndexes().contains(-1)) {
                warnings.add(getFileName(column.fieldIndexes().indexOf(-1)) + " has no column "
                        + Identifiers.quote(column.name()) + "; a column that a file lacks is empty in its rows");
                break;
            }
        }
    }

    /// @param totalFieldCount the sum of the column counts of all files
    private void checkColumnCount(int columnCount, long totalFieldCount) {
        if (columnCount > Limits.MAX_COLUMNS
                || (long) columnCount * sniffResults.size() - totalFieldCount > MAX_ABSENT_FIELDS) {
            throw new DataException(
                    "the files differ too much to be written as one table: the limit is " + Limits.MAX_COLUMNS
                            + " columns in all, and " + MAX_ABSENT_FIELDS + " times that a file lacks one",
                    "Name the columns with --select.");
        }
    }

    private MergedColumn getOrCreateColumn(Map<String, MergedColumn> columnsByKey, String key, String label) {
        if (!columnsByKey.containsKey(key)) {
            columnsByKey.put(
                    key,
                    new MergedColumn(
                            label,
                            new ArrayList<>(Collections.nCopies(sniffResults.size(), -1)),
                            findPartitionKey(key)));
        }
        return requireNonNull(columnsByKey.get(key));
    }

    private String findPartitionKey(String name) {
        return partitionKeys.containsKey(Identifiers.canonicalize(name)) ? Identifiers.canonicalize(name) : "";
    }

    /// Returns the result of [FileSchema#findField] for `name` in each file.
    @SuppressWarnings("ReferenceEquality") // Files of one layout share their schema.
    private List<Integer> findFieldIndexes(String name) {
        List<Integer> fieldIndexes = new ArrayList<>();
        FileSchema previous = null;
        for (SniffResult sniffResult : sniffResults) {
            fieldIndexes.add(
                    sniffResult.schema() == previous
                            ? fieldIndexes.getLast()
                            : sniffResult.schema().findField(name));
            previous = sniffResult.schema();
        }
        return fieldIndexes;
    }

    /// Returns the index of the first file that has the column, or -1.
    private static int findFileWithColumn(List<Integer> fieldIndexes) {
        for (int fileIndex = 0; fileIndex < fieldIndexes.size(); fileIndex++) {
            if (fieldIndexes.get(fileIndex) >= 0) {
                return fileIndex;
            }
        }
        return -1;
    }

    /// Returns the index of the first file that is required to have the column and does not, or -1.
    private int findFileWithoutColumn(String name, List<Integer> fieldIndexes) {
        if (!findPartitionKey(name).isEmpty()) {
            return -1;
        }
        boolean existsInAnyFile = findFileWithColumn(fieldIndexes) >= 0;
        for (int fileIndex = 0; fileIndex < fieldIndexes.size(); fileIndex++) {
            // In JSON and in columnar files, whose schemas evolve, a field that an entire file lacks is null.
            SniffResult sniffResult = sniffResults.get(fileIndex);
            boolean isImplicitNull = existsInAnyFile
                    && (sniffResult.schema().format() instanceof FileFormat.JsonLines
                            || !sniffResult.schema().types().isEmpty())
                    && sniffResult.isEntireFile();
            if (fieldIndexes.get(fileIndex) < 0 && !isImplicitNull) {
                return fileIndex;
            }
        }
        return -1;
    }

    private void checkResolved(String name, List<Integer> fieldIndexes, SourceSpan span) {
        if (fieldIndexes.contains(FileSchema.AMBIGUOUS)) {
            throw span.createError(
                    getFileName(fieldIndexes.indexOf(FileSchema.AMBIGUOUS)) + " has more than one column "
                            + Identifiers.quote(name),
                    "Name it by its position, as c1, c2 and so on.");
        }
        int fileWithoutColumn = findFileWithoutColumn(name, fieldIndexes);
        if (fileWithoutColumn >= 0) {
            throw createUnknownColumnError(name, span, fileWithoutColumn, findFileWithColumn(fieldIndexes));
        }
        if (!span.getText().startsWith("\"")) {
            checkForTypo(name, fieldIndexes, span);
        }
    }

    /// A rare JSON field may first occur after every sample, but a name similar to a sampled field is treated as a
    /// typo.
    private void checkForTypo(String name, List<Integer> fieldIndexes, SourceSpan span) {
        Set<String> sampledFields = new LinkedHashSet<>();
        for (int fileIndex = 0; fileIndex < fieldIndexes.size(); fileIndex++) {
            if (!(sniffResults.get(fileIndex).schema().format() instanceof FileFormat.JsonLines json)
                    || (fieldIndexes.get(fileIndex) >= 0 && fieldIndexes.get(fileIndex) < json.sampledFieldCount())) {
                return;
            }
            sampledFields.addAll(json.fields().subList(0, json.sampledFieldCount()));
        }
        Optional<String> suggestion =
                findPartitionKey(name).isEmpty() ? Identifiers.findClosestMatch(name, sampledFields) : Optional.empty();
        if (suggestion.isPresent()) {
            throw span.createError(
                    getFileName(0) + " has no column " + Identifiers.quote(name) + " in its sample",
                    "Did you mean " + Identifiers.quote(suggestion.get())
                            + "? For a field that first appears further down, put its name in double quotes.");
        }
    }

    /// Names that resolve to the same fields, such as `c1` and its header name, share one column.
    private void addColumn(String name, List<Integer> fieldIndexes) {
        int fileWithColumn = findFileWithColumn(fieldIndexes);
        String label = fileWithColumn < 0
                ? name
                : sniffResults.get(fileWithColumn).schema().names().get(fieldIndexes.get(fileWithColumn));
        int columnIndex = 0;
        while (columnIndex < columns.size() && !isSameColumn(columns.get(columnIndex), name, fieldIndexes)) {
            columnIndex++;
        }
        if (columnIndex == columns.size()) {
            columns.add(new MergedColumn(label, fieldIndexes, findPartitionKey(name)));
        }
        indexByName.put(name, columnIndex);
    }

    private boolean isSameColumn(MergedColumn column, String name, List<Integer> fieldIndexes) {
        return sniffResults.isEmpty()
                ? Identifiers.canonicalize(column.name()).equals(Identifiers.canonicalize(name))
                : column.fieldIndexes().equals(fieldIndexes)
                        && column.partitionKey().equals(findPartitionKey(name));
    }

    private TallyException createUnknownColumnError(
            String name, SourceSpan span, int fileWithoutColumn, int fileWithColumn) {
        FileSchema fileSchema = sniffResults.get(fileWithoutColumn).schema();
        List<String> names = new ArrayList<>(fileSchema.names());
        names.addAll(partitionKeys.values());
        String message = getFileName(fileWithoutColumn) + " has no column " + Identifiers.quote(name);
        String hint = fileSchema.hasColumnNames()
                ? "Its columns are " + Identifiers.formatList(names) + "."
                : "It seems to have no header, so its columns are " + Identifiers.formatList(names)
                        + ". Name them with --columns.";
        if (fileSchema.names().size() == 1
                && fileSchema.format() instanceof FileFormat.Delimited delimited
                && !delimited.dialect().delimiter().isEmpty()) {
            hint +=
                    " If its lines have more fields, name their delimiter, as in -d space or -d ':'. --pattern reads a log.";
        }
        if (fileWithColumn >= 0) {
            return new DataException(message + ", which " + getFileName(fileWithColumn) + " has", hint);
        }
        Optional<String> suggestion =
                fileSchema.hasColumnNames() ? Identifiers.findClosestMatch(name, names) : Optional.empty();
        if (suggestion.isPresent()) {
            return span.createError(message, "Did you mean " + Identifiers.quote(suggestion.get()) + "?");
        }
        boolean mayBeText = span.getText().startsWith("\"")
                || span.source().substring(0, span.start()).stripTrailing().endsWith("=");
        return span.createError(message, hint + (mayBeText ? " Text goes in 'single quotes'." : ""));
    }

    private String getFileName(int fileIndex) {
        return sniffResults.get(fileIndex).file().name();
    }

    /// Returns the narrowest type that holds the column's values in every file.
    private ColumnType mergeTypes(MergedColumn column) {
        ColumnType partitionType = getPartitionType(column.partitionKey());
        ColumnType merged = null;
        for (int fileIndex = 0; fileIndex < sniffResults.size(); fileIndex++) {
            List<ColumnType> types = sniffResults.get(fileIndex).schema().types();
            int fieldIndex = column.fieldIndexes().get(fileIndex);
            // Text scanners give only untyped text, even for a column that the file lacks.
            if (types.isEmpty()) {
                return ColumnType.UNTYPED;
            }
            ColumnType type = fieldIndex >= 0 ? types.get(fieldIndex) : partitionType;
            if (type != null) {
                merged = merged == null ? type : merged.widen(type);
            }
        }
        return merged == null ? ColumnType.UNTYPED : merged;
    }

    /// Returns the type of the directory values of `partitionKey`, or null if it is empty. Only a string can be empty.
    private @Nullable ColumnType getPartitionType(String partitionKey) {
        if (partitionKey.isEmpty()) {
            return null;
        }
        return keysWithEmptyValue.contains(partitionKey) ? ColumnType.of(ColumnType.Kind.STRING) : ColumnType.UNTYPED;
    }

    public InputSchema buildSchema() {
        List<String> names = new ArrayList<>();
        List<ColumnType> types = new ArrayList<>();
        for (MergedColumn column : columns) {
            names.add(column.name());
            types.add(mergeTypes(column));
        }
        return new InputSchema(
                List.copyOf(names),
                List.copyOf(types),
                visibleCount,
                Map.copyOf(indexByName),
                List.copyOf(columnFormats),
                valueFormat,
                sniffResults.isEmpty()
                        ? List.of()
                        : sniffResults.getFirst().schema().names());
    }

    public ColumnMapping createMapping(int fileIndex) {
        Map<String, @Nullable String> values = new HashMap<>();
        for (Map.Entry<String, @Nullable String> partition :
                sniffResults.get(fileIndex).file().partitionValues().entrySet()) {
            values.put(Identifiers.canonicalize(partition.getKey()), partition.getValue());
        }
        List<Integer> fieldIndexes = new ArrayList<>();
        List<@Nullable String> constants = new ArrayList<>();
        for (MergedColumn column : columns) {
            fieldIndexes.add(column.fieldIndexes().get(fileIndex));
            constants.add(values.get(column.partitionKey()));
        }
        // A job retains a mapping for each file, so equal ones are shared.
        if (!lastMapping.fieldIndexes().equals(fieldIndexes)
                || !lastMapping.constants().equals(constants)) {
            lastMapping = new ColumnMapping(fieldIndexes, constants);
        }
        return lastMapping;
    }

    public List<String> getWarnings() {
        return warnings;
    }
}
