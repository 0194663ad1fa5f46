package dev.tally;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A job's input options, each documented at its method of [Job.Builder]. A null option is detected from the input.
public record ReadOptions(Layout layout, Values values, Policies policies) implements Serializable {
    /// How a file is divided into rows and fields. It applies only to the job's own inputs.
    public record Layout(
            @Nullable InputFormat format,
            @Nullable String pattern,
            @Nullable String delimiter,
            @Nullable String quote,
            @Nullable String escape,
            @Nullable Boolean header,
            List<String> columns,
            int skipLines,
            boolean trim,
            int headerRows,
            @Nullable String comment,
            boolean ragged,
            @Nullable String sheet)
            implements Serializable {
        /// Copies the list defensively.
        public Layout {
            columns = List.copyOf(columns);
        }
    }

    /// How the text of a field is interpreted. It also applies to a joined path.
    public record Values(
            @Nullable String encoding,
            List<String> nulls,
            @Nullable String decimal,
            @Nullable String dateFormat) implements Serializable {
        /// Copies the list defensively.
        public Values {
            nulls = List.copyOf(nulls);
        }
    }

    /// The treatment of bad rows, total rows and offsets. It also applies to a joined path and to a nested job.
    public record Policies(
            boolean skipBadRows,
            @Nullable TotalRows totalRows,
            @Nullable String timeZone) implements Serializable {}

    /// Returns the options for a joined path.
    public ReadOptions withoutLayout() {
        return new ReadOptions(Job.builder().build().reading().layout(), values, policies);
    }

    /// Returns a copy that has the policies of `outer` where this sets none.
    public ReadOptions withPoliciesOf(ReadOptions outer) {
        return new ReadOptions(
                layout,
                values,
                new Policies(
                        policies.skipBadRows || outer.policies.skipBadRows,
                        policies.totalRows == null ? outer.policies.totalRows : policies.totalRows,
                        policies.timeZone == null ? outer.policies.timeZone : policies.timeZone));
    }
}
