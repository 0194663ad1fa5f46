package dev.tally.cli;

import dev.tally.InvalidJobException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// One use of an option.
///
/// @param value empty for an option that takes none
/// @param nestedJob the arguments between the brackets of a joined job, or null
record ParsedOption(Option option, String value, @Nullable CommandLine nestedJob) {
    ParsedOption(Option option, String value) {
        this(option, value, null);
    }

    private static final long MIN_MEMORY_BYTES = 16L << 20;
    private static final long MAX_MEMORY_BYTES = 4L << 40;

    /// Returns `value` in lower case. It must be one of [Option#getChoices].
    String parseChoice() {
        String choice = value.toLowerCase(Locale.ROOT);
        if (!option.getChoices().contains(choice)) {
            throw createInvalidValueError("one of " + String.join(", ", option.getChoices()));
        }
        return choice;
    }

    <E extends Enum<E>> E parseChoice(Class<E> type) {
        return Enum.valueOf(type, parseChoice().toUpperCase(Locale.ROOT));
    }

    long parseLong(long min, long max) {
        String expected = "an integer from " + min + (max < Long.MAX_VALUE ? " to " + max : " up");
        try {
            long number = Long.parseLong(value);
            if (number < min || number > max) {
                throw createInvalidValueError(expected);
            }
            return number;
        } catch (NumberFormatException _) {
            throw createInvalidValueError(expected);
        }
    }

    /// Parses a size such as `512m` or `1.5GiB` to bytes.
    long parseMemorySize() {
        String size = value.toLowerCase(Locale.ROOT);
        if (!size.matches("[0-9]+(\\.[0-9]+)?([kmgt](i?b)?|b)?")) {
            throw createInvalidValueError("a size such as 512m or 4g");
        }
        String number = size.replaceAll("[a-z]", "");
        int power = number.equals(size) ? 0 : "bkmgt".indexOf(size.charAt(number.length()));
        double bytes = Double.parseDouble(number) * (1L << (10 * power));
        if (bytes < MIN_MEMORY_BYTES || bytes > MAX_MEMORY_BYTES) {
            throw createInvalidValueError("a size of at least 16m and at most 4t");
        }
        return (long) bytes;
    }

    /// Returns `value`, and rejects an empty one, which typically comes from an unset shell variable.
    String parsePath() {
        if (value.isEmpty()) {
            throw createInvalidValueError("a path");
        }
        return value;
    }

    InvalidJobException createInvalidValueError(String expected) {
        return new InvalidJobException(option.longName + " needs " + expected + ", not \"" + value + "\"");
    }
}
