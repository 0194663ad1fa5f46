package dev.tally.hadoop;

import dev.tally.Format;
import dev.tally.Input;
import dev.tally.InputFormat;
import dev.tally.Job;
import dev.tally.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A job that the tests run on both engines.
///
/// @param input the name of one of the [SampleInputs]
/// @param output a file, a directory, or empty for a stream
record JobScenario(String name, String input, String output, UnaryOperator<Job.Builder> options) {
    static final List<JobScenario> REFERENCE_JOBS = List.of(
            new JobScenario(
                    "sales",
                    "bad.tsv",
                    "out/",
                    job -> job.where("strftime(day, '%Y-%m') = '2015-05'")
                            .by("salesman")
                            .agg("sum(amount) as total")
                            .sort("total desc")
                            .skipBadRows()
                            .part(
                                    "case when starts_with(salesman, 'zh') then 0 when starts_with(salesman, 'l') then 1 else 2 end")),
            new JobScenario("pairs", "pairs.tsv", "out/", job -> job.sort("c1 + c2 desc")),
            new JobScenario(
                    "words",
                    "texts",
                    "out/",
                    job -> job.from(InputFormat.WORDS)
                            .by("word")
                            .sort("count desc")
                            .part("if(contains(word, 'jxch'), 0, 1)")),
            new JobScenario(
                    "bills",
                    "bills.tsv",
                    "out.csv",
                    job -> job.columns("phone,base,voice,message,data")
                            .by("phone")
                            .agg("sum(base), sum(voice), sum(message), sum(data)")
                            .agg("sum(base) + sum(voice) + sum(message) + sum(data) as total")
                            .sort("total")),
            new JobScenario(
                    "scores",
                    "scores.csv",
                    "",
                    job -> job.columns("name,chinese,math,english")
                            .let("chinese + math + english as total")
                            .sort("total desc, chinese desc")
                            .counter("if(chinese >= 60, '语文及格', '语文不及格') as 等第")
                            .counter("if(math >= 60, '数学及格', '数学不及格') as 等第")
                            .counter("if(english >= 60, '英语及格', '英语不及格') as 等第")));

    static final List<JobScenario> OPERATOR_JOBS = List.of(
            new JobScenario(
                    "filter", "sales.tsv", "", job -> job.where("amount > 300").select("salesman, amount * 2")),
            new JobScenario(
                    "filter with counters",
                    "sales.tsv",
                    "out/",
                    job -> job.where("amount > 300").counter("salesman")),
            new JobScenario("first rows", "sales.tsv", "", job -> job.top(70)),
            new JobScenario(
                    "one row of totals",
                    "sales.tsv",
                    "",
                    job -> job.agg("count(*), avg(amount), min(day), median(amount)")),
            new JobScenario("totals of nothing", "empty.tsv", "", job -> job.agg("count(*), sum(amount)")),
            new JobScenario("sort of nothing", "empty.tsv", "out/", job -> job.sort("amount")),
            new JobScenario(
                    "folds",
                    "sales.tsv",
                    "",
                    job -> job.by("salesman, month(day)")
                            .having("count(*) > 3")
                            .agg("median(amount), count(distinct day), mode(day), first(amount), last(amount)")
                            .agg("string_agg(day, ';'), stddev(amount), arg_max(day, amount)")),
            new JobScenario(
                    "shares",
                    "sales.tsv",
                    "",
                    job -> job.by("salesman").agg("share(sum(amount)) as part").sort("part desc")),
            new JobScenario(
                    "top groups",
                    "bills.tsv",
                    "",
                    job -> job.by("c1")
                            .agg("sum(c2) as s")
                            .sort("s desc")
                            .top(7)
                            .rank()),
            new JobScenario(
                    "ranked groups",
                    "sales.tsv",
                    "out/",
                    job -> job.by("day, salesman").sort("count desc").rank().denseRank()),
            new JobScenario("a run of ties", "ties.csv", "out/", job -> job.sort("score")),
            new JobScenario(
                    "ranks over a run of ties",
                    "ties.csv",
                    "",
                    job -> job.sort("score desc").rank().denseRank()),
            new JobScenario(
                    "top with ties",
                    "ties.csv",
                    "",
                    job -> job.sort("score desc").top(30).ties()),
            new JobScenario(
                    "top of each",
                    "ties.csv",
                    "",
                    job -> job.sort("score").per("class").top(200).rank()),
            new JobScenario(
                    "ranks in parts",
                    "ties.csv",
                    "out/",
                    job -> job.sort("score").rank().part("id % 3")),
            new JobScenario("collation", "sales.tsv", "", job -> job.sort("salesman collate zh, amount")),
            new JobScenario(
                    "many long counters",
                    "scores.csv",
                    "",
                    job -> job.agg("count(*)")
                            .counter("'" + "x".repeat(80) + "' || c1 as long")
                            .counter("c2 as short")),
            new JobScenario(
                    "error over groups",
                    "sales.tsv",
                    "out/",
                    job -> job.by("salesman").sort("if(salesman = 'li', salesman + 1, 0)")));

    static final List<JobScenario> REPORTS = List.of(
            new JobScenario(
                    "running sum",
                    "sales.tsv",
                    "",
                    job -> job.select("*, sum(amount) over (partition by salesman order by day) as running")),
            new JobScenario(
                    "qualify", "ties.csv", "out/", job -> job.qualify("lag(score) over (order by id) <> score")),
            new JobScenario(
                    "pivot",
                    "sales.tsv",
                    "",
                    job -> job.by("salesman").pivot("month(day)").agg("sum(amount)")),
            new JobScenario(
                    "subtotals",
                    "sales.tsv",
                    "",
                    job -> job.by("month(day), salesman").agg("median(amount)").subtotals()),
            new JobScenario(
                    "distinct",
                    "sales.tsv",
                    "",
                    job -> job.select("salesman, month(day)").distinct()),
            new JobScenario(
                    "rolled-up subtotals",
                    "sales.tsv",
                    "",
                    job -> job.by("month(day), salesman")
                            .agg("sum(amount), last(day)")
                            .subtotals()),
            new JobScenario(
                    "grand total of nothing",
                    "empty.tsv",
                    "",
                    job -> job.by("salesman").subtotals()),
            new JobScenario("describe", "sales.tsv", "", Job.Builder::describe));

    static final List<JobScenario> INPUT_JOBS = List.of(
            new JobScenario("a quoted field over three tasks", "quoted.csv", "", job -> job),
            new JobScenario(
                    "a quoted field, sorted",
                    "quoted.csv",
                    "out/",
                    job -> job.sort("kind").counter("kind")),
            new JobScenario(
                    "a quoted field, grouped",
                    "quoted.csv",
                    "",
                    job -> job.by("kind").agg("sum(length(note)), sum(id)")),
            new JobScenario("title", "titled.tsv", "", job -> job.by("salesman").agg("sum(amount)")),
            new JobScenario(
                    "first bad row",
                    "bad.tsv",
                    "out/",
                    job -> job.by("salesman").agg("sum(amount)")),
            new JobScenario("first bad row of a sort", "bad.tsv", "", job -> job.sort("amount + 1")),
            new JobScenario(
                    "bad rows kept",
                    "bad.tsv",
                    "out.tsv",
                    job -> job.select("amount + 1").counter("salesman").skipBadRows()),
            new JobScenario(
                    "directories as columns", "hive", "", job -> job.by("shop").agg("sum(amount), first(day)")),
            new JobScenario("gzip", "sales.tsv.gz", "out/", job -> job.sort("amount desc")),
            new JobScenario("GBK", "gbk.tsv", "", job -> job.encoding("GBK").by("salesman")),
            new JobScenario("UTF-16", "utf16.tsv", "", job -> job.sort("salesman")),
            new JobScenario(
                    "JSON Lines", "events.jsonl", "", job -> job.by("user.name").agg("sum(n)")),
            new JobScenario(
                    "pattern",
                    "web.log",
                    "",
                    job -> job.pattern("GET (?<page>\\S+) (?<status>\\d+)").by("page, status")),
            new JobScenario("a name that Hadoop would misread", "odd/_d[1]:${x}\1.tsv", "", job -> job.by("salesman")));

    static final List<JobScenario> OUTPUT_JOBS = List.of(
            new JobScenario("JSON", "sales.tsv", "out.json", job -> job.sort("amount")),
            new JobScenario(
                    "JSON in input order",
                    "sales.tsv",
                    "",
                    job -> job.to(Format.JSON).where("day > '2015-06-17'")),
            new JobScenario(
                    "table",
                    "sales.tsv",
                    "",
                    job -> job.by("salesman").to(Format.TABLE).chart()),
            new JobScenario("workbook", "sales.tsv", "out.xlsx", job -> job.sort("day")),
            new JobScenario("zstd", "sales.tsv", "out.tsv.zst", job -> job.sort("day")),
            new JobScenario(
                    "parts with gaps",
                    "sales.tsv",
                    "out/",
                    job -> job.part("if(amount > 500, 4, 1)").outputHeader(true)),
            new JobScenario(
                    "Hive's directories",
                    "sales.tsv",
                    "out/",
                    job -> job.partitionBy("salesman").sort("amount")),
            new JobScenario(
                    "Hive's directories of groups",
                    "sales.tsv",
                    "out/",
                    job -> job.by("salesman, day").partitionBy("salesman")));

    /// Cases with several inputs, which are relative to `samples`.
    static List<JobScenario> createJoinCases(String samples) {
        Input sales = new Input.PathInput(samples + "/sales.tsv");
        Job totals = Job.builder()
                .input(samples + "/gbk.tsv")
                .encoding("GBK")
                .where("month(day) = 5")
                .by("salesman, day")
                .agg("sum(amount) as total")
                .build();
        List<JobScenario> cases = new ArrayList<>();
        for (JoinType type : JoinType.values()) {
            cases.add(new JobScenario(
                    type + " join",
                    "sales.tsv",
                    "",
                    job -> job.join(type, new Input.Nested(totals)).on("salesman, day")));
        }
        cases.add(new JobScenario(
                "grouped self-join",
                "sales.tsv",
                "out/",
                job -> job.join(JoinType.INNER, sales)
                        .as("other")
                        .on("day")
                        .by("other.salesman")
                        .agg("count(*), sum(other.amount)")));
        Input pairs = new Input.PathInput(samples + "/pairs.tsv");
        for (JoinType type : List.of(JoinType.INNER, JoinType.LEFT, JoinType.ANTI)) {
            cases.add(new JobScenario(
                    type + " join with one frequent key",
                    "ties.csv",
                    "",
                    job -> job.join(type, pairs).on("if(id % 10 = 0, id, 7) = floor(abs(c2)) % 500")));
        }
        cases.add(new JobScenario(
                "union with a nested job",
                "empty.tsv",
                "",
                job -> job.input(totals).sort("day")));
        return cases;
    }

    static Stream<JobScenario> getAll() {
        return Stream.of(REFERENCE_JOBS, OPERATOR_JOBS, REPORTS, INPUT_JOBS, OUTPUT_JOBS)
                .flatMap(List::stream);
    }

    /// A job that skips bad rows also writes them to a rejects file.
    boolean writesRejects() {
        return options.apply(Job.builder()).build().reading().policies().skipBadRows();
    }

    @Override
    public String toString() {
        return name;
    }
}
