package dev.tally;

/// The output format.
public enum Format {
    /// A human-readable table with aligned columns.
    TABLE,
    /// Tab-separated values. A field is quoted if it would not otherwise round-trip.
    TSV,
    /// RFC 4180, with LF line terminators.
    CSV,
    /// Hive's text format: control-A as the delimiter, and `\N` for a missing value.
    HIVE,
    /// One array of objects.
    JSON,
    /// One object on each line.
    JSONL,
    /// A GitHub-flavoured Markdown table.
    MARKDOWN,
    /// An Excel workbook.
    XLSX,
    /// Apache Parquet, with typed columns.
    PARQUET
}
