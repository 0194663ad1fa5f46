package dev.tally.codegen;

import dev.tally.type.AmountLayout;
import org.jspecify.annotations.Nullable;

/// How most values of a numeric field are written, according to a sample.
///
/// @param scale the largest number of fraction digits, or the least scale of the values if `hasExtraScale`
/// @param hasExtraScale whether the values fit a word only at their own scales, as printed floating-point numbers do
/// @param separator see [PlainDecimals#getSeparator]
/// @param isFixedScale whether most values have exactly `scale` fraction digits
/// @param isLong whether values exceed eight bytes
/// @param bits an upper bound on the bit length of the accepted magnitudes
/// @param nullToken the usual raw text of a missing value, or null if missing values are rare
/// @param amount the format of values that have affixes or groups of digits, or null if they are plain
record NumberLayout(
        int scale,
        boolean hasExtraScale,
        byte separator,
        boolean isFixedScale,
        boolean isLong,
        boolean isSigned,
        boolean isQuoted,
        int bits,
        @Nullable NullToken nullToken,
        @Nullable AmountLayout amount) {

    /// @param word the text as a zero-padded word
    /// @param isNullAsText whether the text is missing even where it is not read as a number
    record NullToken(long word, int length, boolean isNullAsText) {}
}
