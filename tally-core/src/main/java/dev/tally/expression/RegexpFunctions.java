package dev.tally.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.regex.Regex;
import dev.tally.regex.RegexMatcher;
import dev.tally.type.LogicalType;
import dev.tally.util.Limits;
import dev.tally.vector.BytesVector;
import java.util.List;
import java.util.stream.IntStream;

/// Regular expression functions.
final class RegexpFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                            "regexp_matches(text, pattern[, options])",
                            2,
                            3,
                            "whether the pattern is found; option i ignores case",
                            RegexpFunctions::compileMatches)
                    .markExpensive(),
            new ScalarFunction(
                            "regexp_extract(text, pattern[, group[, options]])",
                            2,
                            4,
                            "the first match or one of its groups, or empty text",
                            RegexpFunctions::compileExtract)
                    .markExpensive(),
            new ScalarFunction(
                            "regexp_replace(text, pattern, replacement[, options])",
                            3,
                            4,
                            "with the first match replaced, or all with option g; \\1 is a group",
                            RegexpFunctions::compileReplace)
                    .markExpensive());

    private RegexpFunctions() {}

    private static String parseOptions(CallContext context, int argument) {
        String options = context.getArgumentCount() > argument ? context.getLiteral(argument) : "";
        if (!options.matches("[cisg]*")) {
            throw context.getArgument(argument).span().createError("the options are i, c, s and g");
        }
        return options;
    }

    private static ExpressionEvaluator compileMatches(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        RegexMatcher matcher = new Regex(context.getLiteral(1), parseOptions(context, 2)).createMatcher();
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row)) {
                    out.setNull(row);
                } else {
                    out.set(row, findMatch(matcher, text, row) ? 1 : 0, 0);
                }
            }
        });
    }

    private static boolean findMatch(RegexMatcher matcher, BytesVector text, int row) {
        return matcher.reset(text.bytes, text.offsets[row], text.lengths[row]).find();
    }

    private static int parseGroupNumber(CallContext context, Regex regex, String number) {
        if (!number.matches("\\d{1,4}") || Integer.parseInt(number) > regex.getGroupCount()) {
            throw context.getArgument(2).span().createError("the pattern has no group " + number);
        }
        return Integer.parseInt(number);
    }

    private static ExpressionEvaluator compileExtract(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        Regex regex = new Regex(context.getLiteral(1), parseOptions(context, 3));
        int group = context.getArgumentCount() > 2 ? parseGroupNumber(context, regex, context.getLiteral(2)) : 0;
        RegexMatcher matcher = regex.createMatcher();
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            out.shareBytes(text);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                out.setSlice(row, 0, text.isNull(row) ? BytesVector.NULL_LENGTH : 0);
                if (!text.isNull(row) && findMatch(matcher, text, row) && matcher.getStart(group) >= 0) {
                    out.setSlice(row, matcher.getStart(group), matcher.getEnd(group) - matcher.getStart(group));
                }
            }
        });
    }

    private static ExpressionEvaluator compileReplace(CallContext context) {
        ExpressionEvaluator source = context.compileAsText(0);
        String options = parseOptions(context, 3);
        Regex regex = new Regex(context.getLiteral(1), options);
        RegexReplacer replacer =
                new RegexReplacer(regex.createMatcher(), parseReplacement(context, regex), options.contains("g"));
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row)) {
                    out.setNull(row);
                } else if (!replacer.replaceMatches(text, row, out)) {
                    context.setRowError(rows, row, out, Limits.TOO_LONG_MESSAGE);
                }
            }
        });
    }

    /// Returns the bytes of the replacement, with each group reference as the bitwise complement of its number.
    private static int[] parseReplacement(CallContext context, Regex regex) {
        byte[] text = context.getLiteral(2).getBytes(UTF_8);
        IntStream.Builder tokens = IntStream.builder();
        for (int index = 0; index < text.length; index++) {
            int next = text[index] == '\\' && index + 1 < text.length ? text[index + 1] : 0;
            boolean isGroup = next >= '0' && next <= '9';
            tokens.add(isGroup ? ~parseGroupNumber(context, regex, Character.toString(next)) : text[index] & 0xFF);
            index += isGroup || next == '\\' ? 1 : 0;
        }
        return tokens.build().toArray();
    }
}
