package dev.tally.planner;

import dev.tally.InvalidJobException;
import dev.tally.WriteOptions;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.ListItem;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Plans `--partition-by` and `--part`, which select the output file of each row.
record OutputPathPlanner(WriteOptions writing, OptionParser parser, OutputScope scope) {
    /// Returns the [OutputNode#path], and removes from `output` the columns that become directory names.
    ///
    /// @param subtotals labels the directories of subtotals; null without `--subtotals`
    @Nullable
    Expr planPath(List<NamedExpression> output, @Nullable SubtotalPlanner subtotals) {
        List<NamedExpression> directories = new ArrayList<>();
        Set<String> directoryNames = new HashSet<>();
        for (ListItem item : parser.parseSelectItems(writing.partitionBy())) {
            if (!directoryNames.add(Identifiers.canonicalize(item.getColumnName()))) {
                throw item.expr().span().createError("two partition directories cannot have one name");
            }
            Expr value = scope.resolveAfterRanking(item.expr());
            removeColumn(item, value, output);
            directories.add(new NamedExpression(item.getColumnName(), value));
        }
        Expr path = null;
        for (NamedExpression directory : subtotals == null ? directories : subtotals.addLabels(directories)) {
            Expr name =
                    Expr.createTextLiteral(directory.name(), directory.value().span());
            path = append(path, Expr.createCall("_partition_directory", directory.value(), name));
        }
        if (path != null
                && output.isEmpty()
                && !scope.isOpen()
                && !scope.getOutput().isEmpty()) {
            throw new InvalidJobException(
                    "--partition-by leaves no column to write",
                    "Its columns are in the directory names, and not in the files.");
        }
        return writing.part() == null
                ? path
                : append(
                        path,
                        Expr.createCall("_part", scope.resolveAfterRanking(parser.parseExpression(writing.part()))));
    }

    private static Expr append(@Nullable Expr path, Expr next) {
        return path == null ? next : Expr.createCall("||", path, next);
    }

    /// A column with a directory's name and other values would be lost, or would hide the directory's when read back.
    private void removeColumn(ListItem directory, Expr value, List<NamedExpression> output) {
        ExpressionInterner interner = new ExpressionInterner();
        for (int index = output.size() - 1; index >= 0; index--) {
            if (output.get(index).hasName(directory.getColumnName())) {
                Expr removed = output.remove(index).value();
                if (!scope.isOpen() && interner.getId(removed) != interner.getId(value)) {
                    throw directory
                            .expr()
                            .span()
                            .createError(
                                    "the result has another column called "
                                            + Identifiers.quote(directory.getColumnName()),
                                    "Give the directories another name with as.");
                }
            }
        }
    }
}
