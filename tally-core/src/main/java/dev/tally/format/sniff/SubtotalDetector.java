package dev.tally.format.sniff;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.SampleRecords;
import dev.tally.format.text.TotalRowDetector;
import dev.tally.type.AmountParser;
import dev.tally.type.ValueFormat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/// Decides whether the rows of a file that are labelled as totals are subtotals, or data such as a company named Total.
final class SubtotalDetector {
    private SubtotalDetector() {}

    /// Whether some column of every labelled row in `sample` holds the sum of the rows since the previous one.
    static boolean hasSubtotals(Chunk sample, CsvDialect dialect) {
        SampleRecords records = SampleRecords.parse(sample, dialect, Integer.MAX_VALUE);
        List<SampleRecords.Line> rows = records.lines();
        // Each group ends with its labelled row.
        List<List<SampleRecords.Line>> groups = new ArrayList<>();
        int start = 0;
        // The last row may be the grand total.
        for (int index = 0; index < rows.size() - 1; index++) {
            if (!TotalRowDetector.findSubtotalLabel(rows.get(index).fields()).isEmpty()) {
                // A row directly below another subtotal belongs to a higher level.
                if (index > start) {
                    groups.add(rows.subList(start, index + 1));
                }
                start = index + 1;
            }
        }
        for (int field = 0, count = groups.isEmpty() ? 0 : records.getModalFieldCount(); field < count; field++) {
            if (hasSums(groups, field, ValueFormat.DecimalSeparator.POINT)
                    || hasSums(groups, field, ValueFormat.DecimalSeparator.COMMA)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasSums(
            List<List<SampleRecords.Line>> groups, int field, ValueFormat.DecimalSeparator separator) {
        AmountParser parser = new AmountParser(separator);
        boolean addsSeveralTerms = false;
        for (List<SampleRecords.Line> group : groups) {
            BigDecimal sum = BigDecimal.ZERO;
            int termCount = 0;
            for (SampleRecords.Line row : group.subList(0, group.size() - 1)) {
                BigDecimal term = parser.parse(row.getField(field));
                if (term != null && term.signum() != 0) {
                    sum = sum.add(term);
                    termCount++;
                }
            }
            BigDecimal subtotal = parser.parse(group.getLast().getField(field));
            if (sum.compareTo(subtotal == null ? BigDecimal.ZERO : subtotal) != 0) {
                return false;
            }
            // Two rows of data are often equal.
            addsSeveralTerms |= termCount > 1;
        }
        return addsSeveralTerms;
    }
}
