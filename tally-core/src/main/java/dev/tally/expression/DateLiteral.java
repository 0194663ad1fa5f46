package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.DateParser;
import dev.tally.type.ParseStatus;
import dev.tally.type.ValueFormat;
import dev.tally.util.SwarBytes;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
/// A text literal that denotes a date.
///
/// @param seconds from 1970, or null if the order of its day and month is unknown
/// @param isoMonth whether it has the format of `2015-05`

record DateLiteral(@Nullable BigDecimal seconds, DateParser.Precision precision, boolean isoMonth) {
    /// Whether `call` was written as `date '...'` or `timestamp '...'`, where `2024-03-02` is always ISO 8601.
    static boolean isTyped(Expr.Call call) {
        return call.function().equals("_date_literal") || call.function().equals("_timestamp_literal");
    }

    /// Parses `text` in a column's format or in any standard format. Returns null if it is no date.
    static @Nullable DateLiteral parse(String text, ValueFormat columnFormat) {
        DateParser standard = new DateParser(columnFormat.withDates(columnFormat.dateFieldOrder(), null));
        BigDecimal month = text.length() == 7 && !Character.isDigit(text.charAt(4)) && text.charAt(4) != '/'
                ? standard.parse(text + "-01")
                : null;
        if (month != null) {
            return new DateLiteral(month, DateParser.Precision.MONTH, true);
        }
        byte[] bytes = SwarBytes.toPaddedArray(text);
        for (DateParser parser : List.of(new DateParser(columnFormat), standard)) {
            if (parser.parse(bytes, 0, SwarBytes.getUnpaddedLength(bytes)) != ParseStatus.INVALID) {
                return new DateLiteral(parser.parse(text), parser.getPrecision(), false);
            }
        }
        return null;
    }

    /// The value in ISO 8601, in UTC.
    String toIso() {
        DecimalVector value = new DecimalVector(1);
        value.set(0, Objects.requireNonNull(seconds));
        return Instant.ofEpochSecond(value.floorToLong(0), DateFunctions.getNanos(value, 0))
                .toString();
    }
}
