package dev.tally.bench.data;

import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Inputs with adverse key distributions, values or ordering.
public final class DistributionData {
    public static final DataSet SORTED = createKeyedDataSet("sorted.tsv", row -> row.getRowIndex() * 7);

    public static final DataSet REVERSED =
            createKeyedDataSet("reversed.tsv", row -> (row.totalRowCount - row.getRowIndex()) * 7);

    /// Half of the rows have the same key.
    public static final DataSet SKEWED = createKeyedDataSet(
            "skewed.tsv", row -> row.nextUniform(0, 1) == 0 ? 1000 : row.nextZipf(row.totalRowCount));

    public static final DataSet LONG_KEYS = DataSet.of(
            "long-keys.tsv",
            DataFormat.HEADERLESS_TSV,
            "c1 varchar, c2 int",
            12_000_000,
            85,
            row -> row.addField("https://www.example.com/catalogue/products/by-category/")
                    .add(Vocabulary.toWord(row.nextUniform(100, 199)))
                    .add("/")
                    .add(Vocabulary.toWord(row.nextUniform(1, 9_999_999_999L)))
                    .add("/index.html")
                    .addField(row.nextUniform(0, 999)));

    public static final DataSet VISITS = DataSet.of(
            "visits.csv",
            DataFormat.CSV,
            "site varchar, email varchar, seconds int, pages int",
            25_000_000,
            40,
            DistributionData::writeVisit);

    /// Numbers with 17 significant digits, like printed doubles.
    public static final DataSet FLOATS = DataSet.of(
            "floats.csv",
            DataFormat.CSV,
            "sensor int, reading double",
            45_000_000,
            23,
            row -> row.addField(row.nextUniform(1, 1000))
                    .addField()
                    .addDecimal(row.nextUniform(10_000_000_000_000_000L, 99_999_999_999_999_999L), (int)
                            row.nextUniform(13, 18)));

    public static final DataSet WIDE = DataSet.of(
            "wide.csv",
            DataFormat.CSV,
            IntStream.rangeClosed(1, 100).mapToObj(n -> "f" + n + " int").collect(Collectors.joining(", ")),
            2_500_000,
            390,
            row -> IntStream.range(0, 100).forEach(_ -> row.addField(row.nextUniform(0, 999))));

    /// 10 GB of 100-byte rows.
    public static final DataSet RECORDS = DataSet.of(
            "records.tsv",
            DataFormat.HEADERLESS_TSV,
            "c1 varchar, c2 varchar",
            100_000_000,
            100,
            row -> row.addField(Vocabulary.toWord(row.nextUniform(10_000_000_000L, 999_999_999_999L)))
                    .addField("row")
                    .addPadded(row.getRowIndex(), 83));

    /// No two rows have the same key.
    public static final DataSet UNIQUE_KEYS = DataSet.of(
            "unique-keys.tsv",
            DataFormat.HEADERLESS_TSV,
            "c1 varchar, c2 int",
            200_000_000,
            16,
            row -> row.addField("k")
                    .addPadded(Vocabulary.permute(row.getRowIndex(), row.totalRowCount), 10)
                    .addField(row.nextUniform(0, 999)));

    /// Timestamps with millisecond precision, which are mostly distinct.
    public static final DataSet TIMES = DataSet.of(
            "times.csv",
            DataFormat.CSV,
            "moment timestamp, amount decimal(12,2)",
            30_000_000,
            33,
            DistributionData::writeTimestampAndAmount);

    private DistributionData() {}

    private static void writeTimestampAndAmount(RowBlockWriter row) {
        row.addField(row.pickRandom(Vocabulary.DAYS)).add("T").addPadded(row.nextUniform(0, 23), 2);
        row.add(":").addPadded(row.nextUniform(0, 59), 2).add(":").addPadded(row.nextUniform(0, 59), 2);
        row.add(".").addPadded(row.nextUniform(0, 999), 3).add("Z");
        row.addField().addDecimal(row.nextUniform(100, 999_999), 2);
    }

    private static DataSet createKeyedDataSet(String fileName, ToLongFunction<RowBlockWriter> keyGenerator) {
        return DataSet.of(
                fileName,
                DataFormat.HEADERLESS_TSV,
                "c1 bigint, c2 varchar, c3 int",
                40_000_000,
                23,
                row -> row.addField(keyGenerator.applyAsLong(row))
                        .addField(Vocabulary.toWord(row.nextUniform(1, 9_999_999_999L)))
                        .addField(row.nextUniform(0, 999)));
    }

    private static void writeVisit(RowBlockWriter row) {
        long visitor = row.nextUniform(1, 1 + row.totalRowCount / 10);
        row.addField(Vocabulary.toWord(row.nextUniform(100, 1099)));
        row.addField(Vocabulary.toWord(visitor)).add(visitor % 3 == 0 ? "@Mail." : "@mail.");
        row.add(Vocabulary.toWord(100 + visitor % 5000)).add(".example");
        row.addField(row.nextUniform(1, 3600)).addField(row.nextUniform(1, 40));
    }
}
