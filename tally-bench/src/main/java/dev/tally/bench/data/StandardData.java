package dev.tally.bench.data;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Inputs modeled on well-known benchmarks.
public final class StandardData {
    /// The One Billion Row Challenge.
    public static final DataSet STATIONS_400 = createStationsDataSet("stations-400.csv", 400);

    public static final DataSet STATIONS_10K = createStationsDataSet("stations-10k.csv", 10_000);

    /// The group-by table of the h2o db-benchmark, with 100 small groups.
    public static final DataSet H2O = DataSet.of(
            "h2o.csv",
            DataFormat.CSV,
            "id1 varchar, id2 varchar, id3 varchar, id4 int, id5 int, id6 int, v1 int, v2 int, v3 decimal(9,6)",
            10_000_000,
            51,
            StandardData::writeH2oRow);

    /// TPC-H's `lineitem` table, which does not depend on the seed.
    public static final DataSet LINE_ITEMS = new DataSet(
            "lineitem.csv",
            DataFormat.HEADERLESS_PIPE,
            "orderkey bigint, partkey bigint, suppkey bigint, linenumber int, quantity int, price decimal(15,2), "
                    + "discount decimal(15,2), tax decimal(15,2), returnflag varchar, linestatus varchar, shipdate date, "
                    + "commitdate date, receiptdate date, shipinstruct varchar, shipmode varchar, remark varchar",
            6_000_000,
            125,
            StandardData::writeLineItems,
            1,
            Set.of());

    private StandardData() {}

    private static DataSet createStationsDataSet(String fileName, int stationCount) {
        List<String> names = IntStream.range(0, stationCount)
                .mapToObj(n -> List.of("A", "Saint ", "É", "Port ", "O").get(n % 5)
                        + Vocabulary.toWord(100 + Vocabulary.permute(n, 999_900)))
                .toList();
        return DataSet.of(
                fileName,
                DataFormat.HEADERLESS_SEMICOLON,
                "station varchar, temperature decimal(4,1)",
                80_000_000,
                15,
                row -> row.addField(row.pickRandom(names)).addField().addDecimal(row.nextGaussian(150, 120), 1));
    }

    private static void writeH2oRow(RowBlockWriter row) {
        long highCardinality = Math.ceilDiv(row.totalRowCount, 100);
        row.addField("id").addPadded(row.nextUniform(1, 100), 3).addField("id").addPadded(row.nextUniform(1, 100), 3);
        row.addField("id").addPadded(row.nextUniform(1, highCardinality), 10);
        row.addField(row.nextUniform(1, 100))
                .addField(row.nextUniform(1, 100))
                .addField(row.nextUniform(1, highCardinality));
        row.addField(row.nextUniform(1, 5))
                .addField(row.nextUniform(1, 15))
                .addField()
                .addDecimal(row.nextUniform(0, 99_999_999), 6);
    }

    private static void writeLineItems(RowBlockWriter block) {
        double scale = (double) block.totalRowCount / LINE_ITEMS.largeRowCount();
        int part = (int) (block.getRowIndex() / RowBlockWriter.ROWS_PER_BLOCK) + 1;
        for (LineItem item : new LineItemGenerator(
                scale, part, (int) Math.ceilDiv(block.totalRowCount, RowBlockWriter.ROWS_PER_BLOCK))) {
            String line = item.toLine();
            block.add(line.substring(0, line.lastIndexOf('|'))).endRow();
        }
    }
}
