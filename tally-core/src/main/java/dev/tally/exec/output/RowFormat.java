package dev.tally.exec.output;

import dev.tally.exec.sort.SortSink;

/// Appends the formatted output of each row in a batch to that row's encoded bytes.
public sealed interface RowFormat extends SortSink.PayloadWriter
        permits ColumnarRowFormat, DelimitedFormat, HiveFormat, JsonFormat, MarkdownFormat, SerializedRowFormat {}
