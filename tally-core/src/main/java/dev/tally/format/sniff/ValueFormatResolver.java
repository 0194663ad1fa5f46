package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.format.text.FileFormat;
import dev.tally.type.ColumnType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.List;

/// Resolves each column's decimal mark and day-month order from its sampled values in all the files.
final class ValueFormatResolver {
    /// One decimal comma among more fields such as `1.250` than this may be a typo, and accepting it would make them
    /// all a thousand times larger.
    private static final int MAX_AMBIGUOUS_PER_COMMA = 20;

    private final List<SniffResult> sniffResults;
    private final List<Integer> fieldIndexes;
    private final List<String> warnings;

    /// Whether the job parses the column. If it does not, conflicting evidence is no error.
    private final boolean parsed;

    /// @param fieldIndexes the column's index in each file, or -1
    ValueFormatResolver(List<SniffResult> sniffResults, List<Integer> fieldIndexes, List<String> warnings) {
        this.sniffResults = sniffResults;
        this.fieldIndexes = fieldIndexes;
        this.warnings = warnings;
        boolean anyParsed = false;
        for (int file = 0; file < fieldIndexes.size(); file++) {
            anyParsed |= sniffResults.get(file).statistics().parsedFields().contains(fieldIndexes.get(file));
        }
        parsed = anyParsed;
    }

    ValueFormat resolve(ReaderOptions options) {
        long dateCount = 0;
        long numberCount = 0;
        boolean hasOffsets = false;
        boolean hasTypedNumbers = false;
        boolean hasTypedDates = false;
        boolean hasTextFields = false;
        for (int file = 0; file < fieldIndexes.size(); file++) {
            dateCount += getColumnStatistics(file).dateCount;
            numberCount += getColumnStatistics(file).numberCount;
            hasOffsets |= getColumnStatistics(file).hasOffsets;
            FileSchema schema = sniffResults.get(file).schema();
            int field = fieldIndexes.get(file);
            ColumnType type = field < 0 || schema.types().isEmpty()
                    ? ColumnType.UNTYPED
                    : schema.types().get(field);
            boolean isDate = type.getLogicalType().isDate() || type.kind() == ColumnType.Kind.OFFSET_TIMESTAMP;
            hasTypedNumbers |= type.getLogicalType().isNumber() || schema.format() instanceof FileFormat.JsonLines;
            hasTypedDates |= isDate;
            hasTextFields |= field >= 0 && !isDate;
        }
        ValueFormat format = new ValueFormat(
                        options.decimalSeparator != null ? options.decimalSeparator : resolveDecimalSeparator(),
                        options.dateOrder != null ? options.dateOrder : resolveDayOrder(),
                        options.dateFormat,
                        options.timeZone,
                        0)
                .withSampledDates(dateCount > 0 && dateCount >= numberCount, hasOffsets);
        if (hasTypedDates) {
            // Where a typed date becomes text, it is printed in ISO 8601.
            format = hasTextFields ? format.merge(format.withIsoDates()) : format.withIsoDates();
        }
        return hasTypedNumbers ? format.withPrintedNumbers() : format;
    }

    private ColumnFormatStatistics getColumnStatistics(int file) {
        return sniffResults.get(file).statistics().getColumn(fieldIndexes.get(file));
    }

    private ValueFormat.DecimalSeparator resolveDecimalSeparator() {
        Consensus consensus = new Consensus();
        boolean allCommaSeparated = true;
        boolean anySemicolons = false;
        boolean allInheritComma = true;
        for (int file = 0; file < fieldIndexes.size(); file++) {
            SniffResult sniffResult = sniffResults.get(file);
            ColumnFormatStatistics statistics = getColumnStatistics(file);
            boolean commaSeparated = sniffResult.schema().isSeparatedBy(",");
            boolean semicolons = sniffResult.schema().isSeparatedBy(";") && !statistics.hasDottedCodes;
            boolean inheritsComma = semicolons && sniffResult.statistics().hasDecimalComma();
            allCommaSeparated &= commaSeparated;
            anySemicolons |= semicolons;
            allInheritComma &= inheritsComma;
            int choice = statistics.getSeparatorVote();
            if (choice < 0 && parsed) {
                checkCommaIsNotOutlier(sniffResult, statistics.separators);
            } else if (choice == 0 && statistics.separators.ambiguousCount > 0 && inheritsComma) {
                choice = -1;
                warnOfInheritedComma(sniffResult, statistics.separators.ambiguousExample);
            } else if (choice == 0
                    && commaSeparated
                    && (statistics.separators.ambiguousCount > 0
                            || sniffResult.statistics().hasUnexaminedRows())) {
                // The rows that were not sampled may hold ambiguous values too.
                choice = 1;
            }
            consensus.add(sniffResult, choice, statistics.separators);
        }
        if (parsed) {
            consensus.checkAgreement(
                    "the decimal mark",
                    "Run them apart, or name the mark with --decimal; the other's numbers are then bad rows.");
        }
        if (!consensus.votes.isEmpty()) {
            return consensus.getChoice() == 0
                    ? ValueFormat.DecimalSeparator.EITHER
                    : consensus.getChoice() > 0
                            ? ValueFormat.DecimalSeparator.POINT
                            : ValueFormat.DecimalSeparator.COMMA;
        }
        if (anySemicolons) {
            return allInheritComma ? ValueFormat.DecimalSeparator.COMMA : ValueFormat.DecimalSeparator.EITHER;
        }
        return allCommaSeparated ? ValueFormat.DecimalSeparator.POINT : ValueFormat.DecimalSeparator.UNKNOWN;
    }

    /// Semicolon delimiters imply decimal commas, so one example is sufficient there.
    private static void checkCommaIsNotOutlier(SniffResult sniffResult, AmbiguityCounter separatorCounts) {
        if (separatorCounts.ambiguousCount > MAX_AMBIGUOUS_PER_COMMA * separatorCounts.secondOnlyCount
                && (sniffResult.schema().isSeparatedBy(",") || separatorCounts.ambiguousExample.contains("."))
                && !sniffResult.schema().isSeparatedBy(";")) {
            throw new DataException(
                    sniffResult.file().name() + ": " + Identifiers.quote(separatorCounts.secondExample)
                            + " has a decimal comma, but too few numbers do to determine how to read "
                            + Identifiers.quote(separatorCounts.ambiguousExample),
                    "Name the decimal mark with --decimal . or --decimal ,");
        }
    }

    private void warnOfInheritedComma(SniffResult sniffResult, String example) {
        String reason = ", because other columns have decimal commas; if that is wrong, use --decimal .";
        if (parsed && warnings.stream().noneMatch(warning -> warning.endsWith(reason))) {
            warnings.add(sniffResult.file().name() + ": " + Identifiers.quote(example) + " is read as "
                    + example.replace(".", "").replace(',', '.') + reason);
        }
    }

    private ValueFormat.DateFieldOrder resolveDayOrder() {
        Consensus ownVotes = new Consensus();
        Consensus otherColumnVotes = new Consensus();
        for (int file = 0; file < fieldIndexes.size(); file++) {
            SniffResult sniffResult = sniffResults.get(file);
            AmbiguityCounter orders = getColumnStatistics(file).orders;
            ownVotes.add(sniffResult, orders.decideBySupermajority(), orders);
            otherColumnVotes.add(
                    sniffResult,
                    orders.isInconclusive() ? sniffResult.statistics().orderVote() : 0,
                    orders);
        }
        if (parsed) {
            ownVotes.checkAgreement(
                    "whether the day or the month comes first",
                    "Run them apart, or name the order with --date-format dmy or --date-format mdy.");
        }
        int choice = ownVotes.votes.isEmpty() ? otherColumnVotes.getChoice() : ownVotes.getChoice();
        return choice == 0
                ? ValueFormat.DateFieldOrder.UNKNOWN
                : choice > 0 ? ValueFormat.DateFieldOrder.DAY_FIRST : ValueFormat.DateFieldOrder.MONTH_FIRST;
    }

    /// Records the first file that supports each interpretation.
    private static final class Consensus {
        private record FileVote(int choice, String fileDescription) {}

        private final List<FileVote> votes = new ArrayList<>();

        /// @param choice a result of [AmbiguityCounter#decideBySupermajority]
        void add(SniffResult sniffResult, int choice, AmbiguityCounter counter) {
            if (choice != 0 && (votes.isEmpty() || getChoice() == -choice)) {
                String example = choice > 0 ? counter.firstExample : counter.secondExample;
                votes.add(new FileVote(
                        choice,
                        sniffResult.file().name()
                                + (example.isEmpty() ? "" : " (" + Identifiers.quote(example) + ")")));
            }
        }

        /// Returns the unanimous choice, or 0.
        int getChoice() {
            return votes.size() == 1 ? votes.getFirst().choice() : 0;
        }

        void checkAgreement(String subject, String hint) {
            if (votes.size() > 1) {
                throw new DataException(
                        votes.getFirst().fileDescription() + " and "
                                + votes.getLast().fileDescription() + " disagree on " + subject,
                        hint);
            }
        }
    }
}
