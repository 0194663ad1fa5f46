package dev.tally.exec.aggregate;

/// How the values of a batch change the states of one accumulator, if they need no rescaling and cannot overflow.
///
/// Each method returns the new state. Its `presentMask` is -1, or 0 for a null, whose `value` is 0.
public enum StateUpdate {
    /// The batch needs [Accumulator#add].
    NONE("", false),
    COUNT("addToCount", false),
    SUM("addToSum", false),
    NULLABLE_SUM("addToSum", true),
    MIN("keepMin", false),
    NULLABLE_MIN("keepMin", true),
    MAX("keepMax", false),
    NULLABLE_MAX("keepMax", true);

    public final String methodName;
    public final boolean isNullable;

    StateUpdate(String methodName, boolean isNullable) {
        this.methodName = methodName;
        this.isNullable = isNullable;
    }

    public static long addToCount(long state, long value, long presentMask) {
        return state + (value & presentMask);
    }

    /// See [DecimalSumAccumulator].
    public static long addToSum(long state, long value, long presentMask) {
        return (state + 2 * value) | -presentMask;
    }

    public static long keepMin(long state, long value, long presentMask) {
        return keepMax(state, -value, presentMask);
    }

    /// See [MinMaxAccumulator].
    public static long keepMax(long state, long value, long presentMask) {
        long candidate = (value + Long.MIN_VALUE) & presentMask;
        return Long.compareUnsigned(candidate, state) > 0 ? candidate : state;
    }
}
