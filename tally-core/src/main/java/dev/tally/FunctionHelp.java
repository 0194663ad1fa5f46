package dev.tally;

/// The documentation of one function of the expression language.
///
/// @param kind `General`, `Numbers`, `Text`, `Dates` or `Aggregates`
/// @param usage the call syntax, such as `round(x, digits)`
public record FunctionHelp(String kind, String usage, String meaning) {}
