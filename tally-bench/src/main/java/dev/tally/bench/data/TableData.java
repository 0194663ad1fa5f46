package dev.tally.bench.data;

import java.util.List;

/// One table of order lines, in each format that stores types.
public final class TableData {
    private static final String SCHEMA = "day date, region varchar, salesman varchar, store int, customer bigint,"
            + " quantity int, amount decimal(12,2), discount double";
    private static final List<String> REGIONS = List.of("north", "south", "east", "west", "central", "overseas");

    public static final DataSet PARQUET = createTable("lines.parquet", DataFormat.PARQUET, 100_000_000, 14);
    public static final DataSet ORC = createTable("lines.orc", DataFormat.ORC, 30_000_000, 14);
    public static final DataSet CSV = createTable("lines.csv", DataFormat.CSV, 20_000_000, 52);

    /// Excel allows 1,048,576 rows, and the peer takes a minute for that many.
    public static final DataSet XLSX = createTable("lines.xlsx", DataFormat.XLSX, 200_000, 500);

    private TableData() {}

    private static DataSet createTable(String fileName, DataFormat format, long largeRowCount, int rowBytes) {
        return DataSet.of(fileName, format, SCHEMA, largeRowCount, rowBytes, TableData::writeOrderLine);
    }

    /// No column is sorted, so statistics exclude no row group. One discount in five is missing.
    private static void writeOrderLine(RowBlockWriter row) {
        row.addField(row.pickRandom(Vocabulary.DAYS))
                .addField(row.pickRandom(REGIONS))
                .addField(row.pickRandom(Vocabulary.NAMES))
                .addField(row.nextUniform(1, 1000))
                .addField(row.nextUniform(1, 1_000_000))
                .addField(row.nextUniform(1, 50));
        row.addField().addDecimal(row.nextUniform(100, 999_999), 2).addField();
        if (row.nextUniform(1, 5) > 1) {
            row.addDecimal(row.nextUniform(0, 30), 2);
        }
    }
}
