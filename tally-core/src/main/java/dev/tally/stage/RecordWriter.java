package dev.tally.stage;

/// An operator that writes records to the partitions of an exchange.
public sealed interface RecordWriter extends StageOutput
        permits ExchangeOperator, SortedOutputOperator, StoringOperator {
    Distribution getDistribution();
}
