package dev.tally.format.sniff;

import dev.tally.type.ColumnType;
import dev.tally.type.ValueFormat;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/// The columns of a job's input.
///
/// @param names their names, as the files spell them
/// @param types the type of each column, which holds its values in every file
/// @param visibleCount how many of them, from the first, are written out when all are
/// @param indexByName the column of each name that the job uses, as it was typed
/// @param fileNames the names of all the first file's columns, in use or not, for messages
/// @param columnFormats the value format of each column
/// @param valueFormat that of literals and of text that comes from no column
public record InputSchema(
        List<String> names,
        List<ColumnType> types,
        int visibleCount,
        Map<String, Integer> indexByName,
        List<ValueFormat> columnFormats,
        ValueFormat valueFormat,
        List<String> fileNames)
        implements Serializable {}
