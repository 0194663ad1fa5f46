package dev.tally.oracle;

import dev.tally.Input;
import dev.tally.Job;
import dev.tally.JoinType;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/// A random chain of nested jobs, and the same query in SQL. Each level has the columns `id`, `k`, `g` and `v`, and in
/// SQL also `o`, which numbers the rows in their order.
final class RandomReport {
    private static final String COLUMNS = "id, k, g, v";
    private static final List<String> FRAMES = List.of(
            "",
            "rows between unbounded preceding and current row",
            "rows between 2 preceding and current row",
            "rows between 3 preceding and 1 following",
            "rows between current row and unbounded following");

    private final Random random;
    private final String leftPath;
    private final String rightPath;
    private Job.Builder job = Job.builder();
    private String sql = "";

    /// @param leftPath the file of the table `l`, with the columns `id`, `k`, `g` and `v`
    /// @param rightPath the file of the smaller table `r`, with the columns `rid`, `k` and `w`
    RandomReport(long seed, String leftPath, String rightPath) {
        random = new Random(new SplittableRandom(seed).nextLong());
        this.leftPath = leftPath;
        this.rightPath = rightPath;
        if (random.nextBoolean()) {
            job.input(leftPath);
            sql = "select *, id as o from l";
        } else {
            String columns = "rid as id, k, 'g' || w as g, w * 1.5 as v";
            job.input(rightPath).select(columns);
            finishLevel(columns, "r", "rid");
        }
        for (int remaining = random.nextInt(1, 4); remaining > 0; remaining--) {
            choose(List.<Runnable>of(
                            this::addJoin,
                            this::addJoin,
                            this::addWindow,
                            this::addQualify,
                            this::addDistinct,
                            this::addGroups,
                            this::addTop))
                    .run();
        }
        choose(List.<Runnable>of(
                        this::finishWithRows,
                        this::finishWithPivot,
                        this::finishWithSubtotals,
                        this::finishWithDescribe))
                .run();
    }

    Job.Builder getJob() {
        return job;
    }

    String getSql() {
        return sql;
    }

    private <T> T choose(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String getSubquery() {
        return "(" + sql + ") t";
    }

    private void finishLevel(String columns, String from, String order) {
        job = Job.builder().input(job.build());
        sql = "select " + columns + ", row_number() over (order by " + order + ") as o from " + from;
    }

    private void addJoin() {
        JoinType type = random.nextBoolean() ? JoinType.INNER : choose(List.of(JoinType.values()));
        boolean isLarge = random.nextBoolean();
        String id = isLarge ? "j.id" : "j.rid";
        String value = isLarge ? "j.v" : "j.w";
        String keys = choose(List.of("@id = " + id, "@k = j.k and @id % 200 = " + id + " % 200"));
        String filter = choose(List.of(
                "true", "coalesce(@v, 0) < :limit", type.addsColumns() ? "coalesce(" + value + ", 2) > 1" : "true"));
        String columns = type.addsColumns()
                ? "coalesce(@id, " + id + ") as id, @k, @g, coalesce(@v, 0) + " + value + " as v"
                : COLUMNS;
        job.join(type, new Input.PathInput(isLarge ? leftPath : rightPath))
                .as("j")
                .on(keys.replace("@", ""))
                .where(filter.replace("@", ""))
                .set("limit", "20")
                .select(columns.replace("@", ""));
        String from = " " + type + " join " + (isLarge ? "l" : "r") + " j on " + keys + " where "
                + filter.replace(":limit", "20");
        finishLevel(
                columns.replace("@", "t."),
                getSubquery() + from.replace("@", "t."),
                type.addsColumns() ? "t.o, " + id : "t.o");
    }

    /// Returns a window call with `@` where SQL needs a tie-break.
    private String createWindow() {
        String window = choose(List.of("", "partition by g ", "partition by k ")) + "order by "
                + choose(List.of("v", "v desc", "id % 5", "id", "floor(id / 50)"));
        String frame = choose(FRAMES);
        return choose(List.of(
                choose(List.of("rank()", "dense_rank()")) + " over (" + window + ")",
                choose(List.of("row_number()", "ntile(4)", "lag(v)", "lag(v, 2, 0)", "lead(id, 2)", "lead(v, 1, id)"))
                        + " over (" + window + "@)",
                choose(List.of("first_value(v)", "last_value(id)")) + " over (" + window + "@ "
                        + choose(FRAMES.subList(1, FRAMES.size())) + ")",
                // Rounding removes DuckDB's floating-point error, and the offset avoids a tie.
                "round(" + choose(List.of("100 * percent_rank()", "avg(v)")) + " over (" + window
                        + ") + 0.0000001)::int",
                choose(List.of("sum(v)", "min(v)", "max(id)", "count(k)")) + " over (" + window
                        + (frame.isEmpty() ? "" : "@ " + frame) + ")"));
    }

    private void addWindow() {
        String columns = "id, k, g, " + createWindow() + " as v";
        job.select(columns.replace("@", ""));
        finishLevel(columns.replace("@", ", t.o"), getSubquery(), "t.o");
    }

    private void addQualify() {
        String condition = createWindow() + " <= 30";
        job.qualify(condition.replace("@", ""));
        finishLevel(COLUMNS, "(from " + getSubquery() + " qualify " + condition.replace("@", ", o") + ") t", "t.o");
    }

    private void addDistinct() {
        String columns = "id % 9 as id, k, g, floor(v / 20) as v";
        job.select(columns).distinct();
        finishLevel(COLUMNS, "(select " + columns + ", min(o) as o from " + getSubquery() + " group by all) t", "t.o");
    }

    private void addGroups() {
        job.by("k, g").agg("last(id) as id, sum(v) as v").select(COLUMNS);
        finishLevel("last(id order by t.o) as id, k, g, sum(v) as v", getSubquery() + " group by k, g", "k, g");
    }

    private void addTop() {
        job.sort("v desc").top(400);
        finishLevel(COLUMNS, "(from " + getSubquery() + " order by v desc, o limit 400) t", "v desc, t.o");
    }

    private void finishWithRows() {
        sql = "select " + COLUMNS + " from " + getSubquery() + " order by o";
    }

    private void finishWithPivot() {
        job.by("g").pivot("id % 7 > 2").agg("sum(v)").having("count(*) > 1");
        sql = "select g, sum(v) filter (id % 7 <= 2), sum(v) filter (id % 7 > 2) from " + getSubquery()
                + " group by g having count(*) > 1 order by g";
    }

    private void finishWithSubtotals() {
        String aggregates = choose(List.of(
                "count(*), sum(v), min(v), max(k), first(id@)",
                "median(v), count(distinct k)",
                "sum(distinct v), avg(distinct id), quantile_disc(v, 0.25), quantile_cont(id, 0.75)"));
        job.by("g, id % 3").agg(aggregates.replace("@", "")).subtotals();
        sql = "select if(grouping(g) = 1, 'Total', g), if(grouping(g, m) = 1, 'Total', m::text), "
                + aggregates.replace("@", " order by o").replace("median(v)", "median(v::double)")
                + " from (select *, id % 3 as m from " + getSubquery()
                + ") group by rollup (g, m) order by grouping(g), g, grouping(m), m";
    }

    private void finishWithDescribe() {
        job.describe()
                .select("count, missing, \"distinct\", min, max, round(mean * count), median")
                .top(1);
        sql = "select count(id), count(*) - count(id), count(distinct id), min(id), max(id), sum(id), median(id) from "
                + getSubquery();
    }
}
