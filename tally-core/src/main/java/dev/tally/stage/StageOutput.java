package dev.tally.stage;

/// The operator that ends a stage.
public sealed interface StageOutput extends Operator permits StreamedOutputOperator, RecordWriter {}
