package dev.tally.util;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The optimizations that have a general fallback with the same results. Tests disable them to compare both
/// implementations, and check that each one ran.
///
/// The switches exist only with assertions enabled. Otherwise the JIT folds [#isEnabled] to true and removes
/// [#recordUse].
public enum FastPath {
    SAMPLE_CLASSIFICATION,
    ISO_DATE_PARSING,
    KNOWN_NFC,
    SAFE_DELIMITER,
    DICTIONARY_GROUPING,
    FIXED_SCALE_PARSING,
    VARIABLE_SCALE_PARSING,
    FIXED_SCALE_ARITHMETIC,
    FIXED_SCALE_SUM,
    FIXED_SCALE_MIN_MAX,
    DECIMAL128_PARSING,
    DECIMAL128_ARITHMETIC,
    DECIMAL128_SUM,
    EXPRESSION_CACHE,
    DICTIONARY_CACHE,

    PARTIAL_AGGREGATION,
    INTEGER_GROUPING,
    GENERATED_MERGE,
    REGULAR_CSV_TOKENIZING,
    GENERATED_LOOP,
    PARTITIONED_GROUPS,
    GENERATED_OUTPUT,
    GENERATED_ENCODING,
    GENERATED_TOP_N,
    GENERATED_DISTINCT,
    GENERATED_SEMI_JOIN,
    SEGMENTED_GZIP,
    QUANTILE_RUNS,
    QUANTILE_NARROWING,
    NUMBER_COUNTS,
    TOP_N_VALUE_FILTER,
    ISO_TIMESTAMP_PARSING,
    SMALL_INTEGER_FORMATTING,
    INTEGER_SET_FILTER,
    SINGLE_BYTE_SPLIT,
    BACKTRACKING_REGEX_MATCHING,
    SPECULATIVE_JSON_PARSING,
    JSON_MEMBER_SKIPPING,
    APACHE_LOG_PARSING,
    GREEDY_REGEX_MATCHING;

    private static final boolean TESTING = FastPath.class.desiredAssertionStatus();
    private static final Set<FastPath> USED = ConcurrentHashMap.newKeySet();
    private static volatile boolean allDisabled;

    public boolean isEnabled() {
        return !TESTING || !allDisabled;
    }

    public void recordUse() {
        if (TESTING && !USED.contains(this)) {
            USED.add(this);
        }
    }

    /// Returns [#isEnabled], and records a use if it is true. Call it after every other precondition.
    public boolean tryUse() {
        boolean enabled = isEnabled();
        if (enabled) {
            recordUse();
        }
        return enabled;
    }

    /// Enables or disables every fast path in this JVM, and clears the recorded uses.
    public static void setAllEnabled(boolean enabled) {
        if (!TESTING) {
            throw new IllegalStateException("switching fast paths requires assertions: run the JVM with -ea");
        }
        allDisabled = !enabled;
        USED.clear();
    }

    /// Returns the fast paths that ran since the last call of [#setAllEnabled].
    public static Set<FastPath> getUsedPaths() {
        return Set.copyOf(USED);
    }
}
