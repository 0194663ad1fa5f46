package dev.tally.exec.window;

import dev.tally.type.LogicalType;
import java.io.Serializable;
import java.util.List;

/// A primitive from which the planner composes SQL's window functions.
///
/// @param channel the column of the window's input that it reads; unused by the ranking kinds
public record WindowFunction(Kind kind, int channel, WindowFrame frame) implements Serializable {
    public enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PARTITION_SIZE,
        FIRST_VALUE,
        LAST_VALUE,
        /// A sum that is 0 for an empty frame.
        COUNT,
        SUM,
        MIN,
        MAX,
        /// The byte string that compares lowest.
        MIN_BYTES;

        public boolean isAggregate() {
            return compareTo(COUNT) >= 0;
        }
    }

    public LogicalType getResultType(List<LogicalType> inputTypes) {
        return switch (kind) {
            case FIRST_VALUE, LAST_VALUE, MIN_BYTES -> inputTypes.get(channel);
            default -> LogicalType.NUMBER;
        };
    }
}
