package dev.tally.planner;

import dev.tally.InvalidJobException;
import dev.tally.JobSteps;

/// Rejects combinations of step options that have no meaning.
final class StepValidator {
    private StepValidator() {}

    static void validate(JobSteps steps) {
        check(steps.top() == null || steps.top() >= 0, "--top cannot be negative", "");
        check(!steps.ties() || steps.top() != null, "--ties needs --top", "");
        check(
                steps.per().isEmpty() || steps.isRanked(),
                "--per needs --top, --rank or --dense-rank",
                "To total by a column, use --by.");
        check(
                steps.having().isEmpty() || steps.isGrouped() || steps.describe(),
                "--having needs --by or --agg",
                "To filter rows, use --where.");
        check(!steps.subtotals() || !steps.by().isEmpty() || steps.pivot() != null, "--subtotals needs --by", "");
        check(
                !steps.subtotals() || !steps.isRanked(),
                "--subtotals cannot be used with --top, --rank or --dense-rank",
                "To total only the top rows, choose them in a nested job: [ INPUT --sort KEYS --top N ].");
        check(steps.totalLabel() == null || steps.subtotals(), "--total-label needs --subtotals", "");
        check(
                !steps.describe() || !steps.isGrouped(),
                "--describe cannot be used with --by, --agg or --pivot",
                "To describe groups, make them in a nested job: [ INPUT --by KEYS ] --describe.");
    }

    private static void check(boolean isValid, String message, String hint) {
        if (!isValid) {
            throw new InvalidJobException(message, hint);
        }
    }
}
