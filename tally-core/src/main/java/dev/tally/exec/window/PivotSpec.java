package dev.tally.exec.window;

import dev.tally.type.LogicalType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/// Turns each window partition into one row. The input has the pivot value, then the values, then any other
/// columns.
///
/// The output has the values for each of `pivotValues`, followed by all input columns of the partition's total row,
/// which is the row whose pivot value is null.
///
/// @param pivotValues in the order of their output columns
/// @param valueCount the number of values for each pivot value
public record PivotSpec(List<LogicalType> inputTypes, List<String> pivotValues, int valueCount)
        implements Serializable {
    static final int PIVOT_CHANNEL = 0;
    static final int FIRST_VALUE_CHANNEL = 1;

    List<LogicalType> getOutputTypes() {
        List<LogicalType> types = new ArrayList<>();
        for (int index = 0; index < pivotValues.size(); index++) {
            types.addAll(inputTypes.subList(FIRST_VALUE_CHANNEL, FIRST_VALUE_CHANNEL + valueCount));
        }
        types.addAll(inputTypes);
        return types;
    }
}
