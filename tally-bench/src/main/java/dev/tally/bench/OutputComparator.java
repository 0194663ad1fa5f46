package dev.tally.bench;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.tally.bench.runner.FileTrees;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Compares two outputs row by row, and numbers by value.
///
/// @param floatColumns the columns whose numbers may differ by floating-point error
/// @param sortKey if present, the outputs must have the same rows and the same sequence of keys, but tied rows may be
/// in any order
record OutputComparator(Set<Integer> floatColumns, Optional<Function<List<String>, Object>> sortKey) {
    /// The relative error of a sum of 100 million doubles is well below this.
    private static final double TOLERANCE = 1e-9;

    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d*0|-?[\\d.]+[eE][-+]?\\d+");

    /// Describes the first difference between two outputs, each a file or a directory of part files.
    Optional<String> findDifference(Path expected, Path actual) throws IOException {
        try (BufferedReader left = openOutput(expected);
                BufferedReader right = openOutput(actual)) {
            long checksumDifference = 0;
            for (long rowNumber = 1; ; rowNumber++) {
                String leftLine = left.readLine();
                String rightLine = right.readLine();
                if (leftLine == null && rightLine == null) {
                    return checksumDifference == 0
                            ? Optional.empty()
                            : Optional.of("the order is the same, but not the rows");
                }
                if (leftLine == null || rightLine == null) {
                    return Optional.of("only one has a row " + rowNumber);
                }
                if (leftLine.equals(rightLine)) {
                    continue;
                }
                List<String> leftRow = parseRow(leftLine);
                List<String> rightRow = parseRow(rightLine);
                if (!matchesAtSameIndex(leftRow, rightRow)) {
                    return Optional.of("row %d is [%s] against [%s]".formatted(rowNumber, leftLine, rightLine));
                }
                checksumDifference += computeChecksum(leftRow) - computeChecksum(rightRow);
            }
        } catch (NumberFormatException error) {
            return Optional.of("one has text in place of a number: " + error.getMessage());
        }
    }

    private boolean matchesAtSameIndex(List<String> left, List<String> right) {
        if (left.size() != right.size()) {
            return false;
        }
        if (sortKey.isPresent()) {
            return sortKey.get().apply(left).equals(sortKey.get().apply(right));
        }
        return IntStream.range(0, left.size())
                .allMatch(column -> left.get(column).equals(right.get(column))
                        || (floatColumns.contains(column) && isWithinTolerance(left.get(column), right.get(column))));
    }

    private static boolean isWithinTolerance(String leftField, String rightField) {
        double left = parseDouble(leftField);
        double right = parseDouble(rightField);
        return Double.compare(left, right) == 0 || Math.abs(left - right) <= TOLERANCE * Math.max(1, Math.abs(left));
    }

    /// An undefined statistic is null in some engines and NaN in others.
    private static double parseDouble(String field) {
        return field.isEmpty() || field.equalsIgnoreCase("nan") ? Double.NaN : Double.parseDouble(field);
    }

    /// Without a sort key, rows are compared by index and need no checksum.
    private long computeChecksum(List<String> row) {
        return sortKey.isEmpty()
                ? 0
                : Hashing.farmHashFingerprint64()
                        .hashUnencodedChars(String.join("\t", row))
                        .asLong();
    }

    /// Splits `line` into fields and normalizes the format of numbers.
    private static List<String> parseRow(String line) {
        String[] fields = line.split("\t", -1);
        for (int column = 0; column < fields.length; column++) {
            if (FRACTION.matcher(fields[column]).matches()) {
                fields[column] =
                        new BigDecimal(fields[column]).stripTrailingZeros().toPlainString();
            }
        }
        return Arrays.asList(fields);
    }

    private static BufferedReader openOutput(Path output) throws IOException {
        return ByteSource.concat(FileTrees.listDataFiles(output).stream()
                        .map(MoreFiles::asByteSource)
                        .toList())
                .asCharSource(StandardCharsets.UTF_8)
                .openBufferedStream();
    }
}
