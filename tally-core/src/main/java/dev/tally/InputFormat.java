package dev.tally;

/// The input format.
public enum InputFormat {
    /// Comma-separated, unless another delimiter is detected at the start of the file.
    CSV,
    /// Tab-separated.
    TSV,
    /// One JSON object on each line.
    JSONL,
    /// A JSON array of objects, or JSON Lines.
    JSON,
    /// An access log in Apache's common or combined format.
    APACHE,
    /// A W3C extended log, as IIS writes it.
    W3C,
    /// One row for each `word` between Unicode word boundaries, without punctuation.
    SEGMENTS,
    /// One column, `line`.
    LINES,
    /// One row for each whitespace-separated `word`.
    WORDS
}
