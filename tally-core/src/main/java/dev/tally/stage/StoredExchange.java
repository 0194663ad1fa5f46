package dev.tally.stage;

/// The size of the records that a chain stored.
public record StoredExchange(long byteCount, long rowCount) {}
