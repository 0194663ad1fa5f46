package dev.tally.stage;

import dev.tally.exchange.Exchange;
import dev.tally.exec.BatchSource;

/// An operator that needs all of its input. Its sinks end one stage, and its source starts the next.
public non-sealed interface ExchangeOperator extends RecordWriter {
    /// Returns the operator's result for these records, which it frees.
    BatchSource createSource(Exchange records, StageContext context);
}
