package dev.tally.vector;

import dev.tally.DataException;
import dev.tally.type.Quantity;
import dev.tally.type.QuantityHints;
import dev.tally.util.Identifiers;
import java.io.Serializable;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
/// The facts about one column that no single value shows. They merge in any order, and merging a value twice
/// has no effect, so [#check] does not depend on threads, chunks or engine.

public final class ColumnFacts implements Serializable {
    /// A column with this many distinct texts that are not quantities is a text column.
    private static final int MAX_DISTINCT = 8;

    private static final long serialVersionUID = 1;

    private final String description;
    private final String source;
    private final String filterOption;
    private final TreeSet<String> currencies = new TreeSet<>();
    private final TreeSet<String> texts = new TreeSet<>();
    private final TreeMap<Quantity, TreeSet<String>> quantities = new TreeMap<>();
    private final TreeSet<String> units = new TreeSet<>();
    private boolean hasNumbers;

    /// @param description names the column in a message
    /// @param source names it in an expression
    /// @param filterOption the option whose condition may contain `source`
    ColumnFacts(String description, String source, String filterOption) {
        this.filterOption = filterOption;
        this.description = description;
        this.source = source;
    }

    ColumnFacts createEmptyCopy() {
        return new ColumnFacts(description, source, filterOption);
    }

    /// Records the currency markers of `rows`.
    public void addCurrencies(DecimalVector numbers, SelectionVector rows) {
        String previous = null;
        for (int i = 0; numbers.hasCurrencies() && i < rows.count; i++) {
            String currency = numbers.getCurrency(rows.rowIndexes[i]);
            if (currency != null && !currency.equals(previous)) {
                addBounded(currencies, currency);
                previous = currency;
            }
        }
    }

    public boolean hasCurrency(String currency) {
        return currencies.contains(currency);
    }

    public void addNumber() {
        hasNumbers = true;
    }

    /// Whether no further text can change the result of [#check].
    public boolean isTextColumn() {
        return texts.size() == MAX_DISTINCT;
    }

    /// Records a value that is ordered as text.
    public void addText(String text, @Nullable Quantity quantity) {
        addBounded(quantity == null ? texts : quantities.computeIfAbsent(quantity, _ -> new TreeSet<>()), text);
        if (quantity == Quantity.UNIT) {
            addBounded(units, text.substring(text.indexOf(' ') + 1));
        }
    }

    /// Keeps the smallest values, which are the same in any order of insertion.
    private static void addBounded(NavigableSet<String> values, String value) {
        if (values.add(value) && values.size() > MAX_DISTINCT) {
            values.pollLast();
        }
    }

    void merge(ColumnFacts other) {
        hasNumbers |= other.hasNumbers;
        other.currencies.forEach(currency -> addBounded(currencies, currency));
        other.texts.forEach(text -> addBounded(texts, text));
        other.units.forEach(unit -> addBounded(units, unit));
        other.quantities.forEach((quantity, examples) -> examples.forEach(example -> addText(example, quantity)));
    }

    /// @throws DataException if the column has two currencies, or quantities that were ordered as text
    void check() {
        if (currencies.size() > 1) {
            throw new DataException(
                    description + " has amounts in more than one currency: " + Identifiers.formatList(currencies),
                    "To use one currency, put " + filterOption + " \"contains(" + source.replace('"', '`') + ", '"
                            + currencies.getFirst()
                            + "')\" first.\nTo ignore the currencies, write number(regexp_replace("
                            + source + ", '[^-−0-9.,()]', '', 'g')).");
        }
        for (Map.Entry<Quantity, TreeSet<String>> entry : quantities.entrySet()) {
            if (isMisordered(entry.getKey(), entry.getValue().size())) {
                String example = entry.getValue().getFirst();
                throw new DataException(
                        description + " has values such as " + Identifiers.quote(example)
                                + ", which would be ordered as text",
                        QuantityHints.createHint(entry.getKey(), source, example, units.size() == 1)
                                + "\nFor the order of its text, write text(" + source + ").");
            }
        }
    }

    private boolean isMisordered(Quantity quantity, int distinctCount) {
        if (isTextColumn()) {
            return false;
        }
        // Different capitalized words after numbers are labels, as in "1 Low" and "2 High".
        boolean labels = quantity == Quantity.UNIT
                && units.size() > 1
                && units.stream().allMatch(unit -> unit.matches("\\p{Lu}\\p{L}{2,}|\\p{IsHan}+"));
        return hasNumbers || (quantity != Quantity.BOUND && !labels && distinctCount > texts.size());
    }
}
