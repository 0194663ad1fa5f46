package dev.tally.bench.data;

/// Inputs as applications export them: with formatted numbers and dates, or with rare fields.
public final class ExportData {
    private static final int RARE_FIELD_COUNT = 40;

    /// Amounts are `"$1,234.50"`, and one in 20 is a refund, `"($1,234.50)"`.
    public static final DataSet INVOICES = DataSet.of(
            "invoices.csv",
            DataFormat.CSV,
            "day date, branch int, product varchar, amount varchar",
            15_000_000,
            31,
            ExportData::writeInvoice);

    /// Dates are `31.12.2015`, and amounts are `1.234,50`.
    public static final DataSet LEDGER = DataSet.of(
            "ledger.csv",
            DataFormat.SEMICOLON,
            "day varchar, account int, amount varchar",
            20_000_000,
            25,
            ExportData::writeLedgerEntry);

    /// Each of the rare fields is in one row of 20.
    public static final DataSet SPARSE_JSON = DataSet.of(
            "sparse.jsonl",
            DataFormat.JSON_LINES,
            "salesman varchar, amount decimal(12,2), field7 int",
            6_500_000,
            77,
            ExportData::writeSparseEvent);

    /// The names of `scores` are user ids.
    public static final DataSet KEYED_JSON = DataSet.of(
            "keyed.jsonl",
            DataFormat.JSON_LINES,
            "salesman varchar, amount decimal(12,2)",
            5_000_000,
            103,
            ExportData::writeKeyedEvent);

    private ExportData() {}

    private static void writeInvoice(RowBlockWriter row) {
        row.addField(row.pickRandom(Vocabulary.DAYS)).addField(row.nextUniform(1, 20));
        row.addField(Vocabulary.toWord(row.nextZipf(1000)));
        boolean isRefund = row.nextUniform(1, 20) == 1;
        writeAmount(row.addField(isRefund ? "\"($" : "\"$"), ",", ".").add(isRefund ? ")\"" : "\"");
    }

    private static void writeLedgerEntry(RowBlockWriter row) {
        String day = row.pickRandom(Vocabulary.DAYS);
        row.addField(day.substring(8))
                .add(".")
                .add(day.substring(5, 7))
                .add(".")
                .add(day.substring(0, 4));
        writeAmount(row.addField(row.nextUniform(4000, 4099)).addField(), ".", ",");
    }

    private static RowBlockWriter writeAmount(RowBlockWriter row, String groupSeparator, String decimalMark) {
        long units = row.nextUniform(1, 9999);
        if (units < 1000) {
            row.add(units);
        } else {
            row.add(units / 1000).add(groupSeparator).addPadded(units % 1000, 3);
        }
        return row.add(decimalMark).addPadded(row.nextUniform(0, 99), 2);
    }

    private static void writeKeyedEvent(RowBlockWriter row) {
        row.add("{\"salesman\":\"").add(row.pickRandom(Vocabulary.NAMES)).add("\",\"scores\":{");
        for (long count = row.nextUniform(1, 6); count > 0; count--) {
            row.add("\"u")
                    .add(row.nextUniform(1, 999_999))
                    .add("\":")
                    .add(row.nextUniform(0, 999))
                    .add(count > 1 ? "," : "}");
        }
        row.add(",\"amount\":").addDecimal(row.nextUniform(100, 999_999), 2).add("}");
    }

    private static void writeSparseEvent(RowBlockWriter row) {
        row.add("{\"salesman\":\"").add(row.pickRandom(Vocabulary.NAMES)).add("\"");
        for (int field = 0; field < RARE_FIELD_COUNT; field++) {
            if (row.nextUniform(1, 20) == 1) {
                row.add(",\"field").add(field).add("\":").add(row.nextUniform(1, 999_999));
            }
        }
        row.add(",\"amount\":").addDecimal(row.nextUniform(100, 999_999), 2).add("}");
    }
}
