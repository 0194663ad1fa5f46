package dev.tally.format.sniff;

import dev.tally.type.AmountParser;
import dev.tally.type.DateParser;
import dev.tally.type.ParseStatus;
import dev.tally.type.ValueFormat;
import dev.tally.type.ValueParser;
import dev.tally.util.SwarBytes;
import java.util.List;

/// Classifies a sample value under any decimal separator or date order.
final class SampleValueClassifier {
    private final AmountParser pointParser = new AmountParser(ValueFormat.DecimalSeparator.POINT);
    private final AmountParser commaParser = new AmountParser(ValueFormat.DecimalSeparator.COMMA);
    private final DateParser dateParser = new DateParser(ValueFormat.CANONICAL);

    private final List<String> nullMarkers;

    SampleValueClassifier() {
        this(List.of());
    }

    SampleValueClassifier(List<String> nullMarkers) {
        this.nullMarkers = nullMarkers;
    }

    enum ValueClass {
        NULL,
        TEXT,
        VALUE;

        boolean isValue() {
            return this == VALUE;
        }
    }

    ValueClass classify(String value) {
        byte[] bytes = SwarBytes.toPaddedArray(value);
        return nullMarkers.contains(value) ? ValueClass.NULL : classify(bytes, 0, SwarBytes.getUnpaddedLength(bytes));
    }

    ValueClass classify(byte[] bytes, int start, int length) {
        if (ValueParser.isNullPlaceholder(bytes, start, length)) {
            return ValueClass.NULL;
        }
        if (pointParser.parse(bytes, start, length) != ParseStatus.INVALID
                || commaParser.parse(bytes, start, length) != ParseStatus.INVALID) {
            return ValueClass.VALUE;
        }
        // A month such as `Oct 2024` is as likely to be a column name.
        boolean date = dateParser.parse(bytes, start, length) != ParseStatus.INVALID
                && dateParser.getPrecision() != DateParser.Precision.MONTH;
        return date ? ValueClass.VALUE : ValueClass.TEXT;
    }
}
