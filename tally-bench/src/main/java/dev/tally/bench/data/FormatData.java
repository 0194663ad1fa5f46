package dev.tally.bench.data;

import java.util.List;

/// Inputs in formats other than a single valid delimited file.
public final class FormatData {
    private static final String SALE_SCHEMA = "day date, salesman varchar, remark varchar, amount decimal(12,2)";
    private static final List<String> REMARKS = List.of(
            "paid", "call first, then deliver", "the \"\"large\"\" size", "second floor\r\nring twice", "返修,已处理");
    private static final List<String> STATUSES = List.of("200", "200", "200", "200", "200", "304", "404", "500");

    private static final List<String> USER_AGENTS = List.of(
            "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Safari/537.36",
            "Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148",
            "Mozilla/5.0 (X11; Linux x86_64; rv:121.0) Gecko/20100101 Firefox/121.0",
            "curl/8.5.0");

    public static final DataSet MANY_FILES = ReferenceData.SALES.withStorage("many-files.tsv", 10_000);

    public static final DataSet GZIP = ReferenceData.SALES.withStorage("packed.tsv.gz", 1);

    public static final DataSet GBK = ReferenceData.SALES.withStorage("gbk.tsv", 1, DataSet.Trait.GBK);

    public static final DataSet QUOTED = DataSet.of(
                    "quoted.csv",
                    DataFormat.CSV,
                    SALE_SCHEMA,
                    18_000_000,
                    57,
                    row -> row.addField("\"")
                            .add(row.pickRandom(Vocabulary.DAYS))
                            .add("\",\"")
                            .add(row.pickRandom(Vocabulary.NAMES))
                            .add("\",\"")
                            .add(row.pickRandom(REMARKS))
                            .add("\",\"")
                            .addDecimal(row.nextUniform(100, 999_999), 2)
                            .add("\""))
            .withTrait(DataSet.Trait.CRLF);

    public static final DataSet JSON_LINES =
            DataSet.of("events.jsonl", DataFormat.JSON_LINES, SALE_SCHEMA, 13_000_000, 78, FormatData::writeEvent);

    public static final DataSet JSON_ARRAY =
            DataSet.of("events.json", DataFormat.JSON_ARRAY, SALE_SCHEMA, 13_000_000, 81, row -> {
                writeEvent(row.add(row.getRowIndex() == 0 ? "[\n  " : "  "));
                row.add(row.getRowIndex() + 1 == row.totalRowCount ? "\n]" : ",");
            });

    /// Each row has a nested object, a variable-length array and optional fields.
    public static final DataSet NESTED_JSON =
            DataSet.of("orders.jsonl", DataFormat.JSON_LINES, SALE_SCHEMA, 7_000_000, 145, FormatData::writeOrder);

    /// One row in 100 has a missing or non-numeric amount.
    public static final DataSet BAD_ROWS = DataSet.of(
                    "bad-rows.tsv",
                    DataFormat.TSV,
                    ReferenceData.SALES.schema(),
                    30_000_000,
                    42,
                    FormatData::writePossiblyInvalidSale)
            .withTrait(DataSet.Trait.BAD_ROWS);

    /// A web server log in the Common Log Format.
    public static final DataSet LOG =
            DataSet.of("access.log", DataFormat.LINES, "line varchar", 12_000_000, 85, FormatData::writeRequest);

    /// The same in the Combined Log Format, with a referrer and a user agent.
    public static final DataSet COMBINED_LOG =
            DataSet.of("combined.log", DataFormat.LINES, "line varchar", 5_000_000, 200, row -> {
                writeRequest(row);
                row.add(" \"https://example.com/").add(Vocabulary.toWord(row.nextZipf(10_000)));
                row.add("\" \"").add(row.pickRandom(USER_AGENTS)).add("\"");
            });

    private FormatData() {}

    private static void writeEvent(RowBlockWriter row) {
        row.add("{\"day\":\"")
                .add(row.pickRandom(Vocabulary.DAYS))
                .add("\",\"salesman\":\"")
                .add(row.pickRandom(Vocabulary.NAMES))
                .add("\",\"remark\":\"")
                .add(Vocabulary.toWord(row.nextUniform(1, 999_999)))
                .add("\",\"amount\":")
                .addDecimal(row.nextUniform(100, 999_999), 2)
                .add("}");
    }

    private static void writeOrder(RowBlockWriter row) {
        row.add("{\"day\": \"")
                .add(row.pickRandom(Vocabulary.DAYS))
                .add("\", \"buyer\": {\"id\": ")
                .add(row.nextUniform(1, 999_999));
        row.add(row.nextUniform(0, 2) == 0 ? ", \"member\": true" : "").add("}, \"items\": [");
        for (long remaining = row.nextUniform(0, 3); remaining > 0; remaining--) {
            row.add("{\"sku\": ").add(row.nextUniform(1, 9999)).add(remaining > 1 ? "}, " : "}");
        }
        row.add("], \"salesman\": \"").add(row.pickRandom(Vocabulary.NAMES)).add("\"");
        row.add(row.pickRandom(List.of("", ", \"remark\": null", ", \"remark\": \"the \\\"large\\\" size\"")));
        row.add(", \"amount\": ").addDecimal(row.nextUniform(100, 999_999), 2).add("}");
    }

    private static void writePossiblyInvalidSale(RowBlockWriter row) {
        ReferenceData.writeSaleWithoutAmount(row);
        long draw = row.nextUniform(1, 200);
        if (draw > 1) {
            row.addField().addDecimal(row.nextUniform(100, 999_999), 2).add(draw == 2 ? "O" : "");
        }
    }

    private static void writeRequest(RowBlockWriter row) {
        row.add("10.0.").add(row.nextUniform(0, 255)).add(".").add(row.nextUniform(1, 254));
        row.add(" - - [").addPadded(row.nextUniform(1, 31), 2).add("/May/2015:").addPadded(row.nextUniform(0, 23), 2);
        row.add(":").addPadded(row.nextUniform(0, 59), 2).add(":").addPadded(row.nextUniform(0, 59), 2);
        row.add(" +0000] \"GET /pages/")
                .add(Vocabulary.toWord(row.nextZipf(10_000)))
                .add(" HTTP/1.1\" ");
        row.add(row.pickRandom(STATUSES)).add(" ").add(row.nextUniform(100, 99_999));
    }
}
