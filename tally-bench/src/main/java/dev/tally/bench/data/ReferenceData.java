package dev.tally.bench.data;

/// The inputs of the five reference jobs.
public final class ReferenceData {
    private static final int WORDS_PER_LINE = 10;

    public static final DataSet SALES = DataSet.of(
            "sales.tsv",
            DataFormat.TSV,
            "id bigint, day date, salesman varchar, product varchar, amount decimal(12,2)",
            30_000_000,
            42,
            row -> writeSaleWithoutAmount(row).addField().addDecimal(row.nextUniform(100, 999_999), 2));

    /// The sums exceed 32 bits.
    public static final DataSet PAIRS = DataSet.of(
            "pairs.tsv",
            DataFormat.HEADERLESS_TSV,
            "c1 bigint, c2 bigint",
            20_000_000,
            21,
            row -> row.addField(row.nextUniform(0, Integer.MAX_VALUE)).addField(row.nextUniform(0, Integer.MAX_VALUE)));

    public static final DataSet WORDS = DataSet.of(
                    "words.txt",
                    DataFormat.LINES,
                    "line varchar",
                    100_000_000 / WORDS_PER_LINE,
                    50,
                    ReferenceData::writeSentence)
            .withStorage("words.txt", 8);

    public static final DataSet BILLS = DataSet.of(
            "bills.tsv",
            DataFormat.HEADERLESS_TSV,
            "phone bigint, base decimal(9,2), voice decimal(9,2), message decimal(9,2), data decimal(9,2)",
            24_000_000,
            35,
            ReferenceData::writeBill);

    public static final DataSet SCORES = DataSet.of(
            "scores.csv",
            DataFormat.HEADERLESS_CSV,
            "name varchar, chinese int, math int, english int",
            20_000_000,
            18,
            row -> row.addField(row.pickRandom(Vocabulary.NAMES))
                    .addField(nextScore(row))
                    .addField(nextScore(row))
                    .addField(nextScore(row)));

    /// The products of [#SALES].
    public static final DataSet PRODUCTS = DataSet.of(
            "products.csv",
            DataFormat.CSV,
            "product varchar, category varchar",
            1000,
            16,
            row -> row.addField("P")
                    .addPadded(row.getRowIndex(), 3)
                    .addField("group")
                    .addPadded(row.nextUniform(1, 40), 2));

    /// The phone numbers of [#BILLS].
    public static final DataSet CUSTOMERS = DataSet.of(
            "customers.csv",
            DataFormat.CSV,
            "phone bigint, city varchar",
            3_000_000,
            20,
            row -> row.addField(toPhoneNumber(row.getRowIndex()))
                    .addField("city")
                    .addPadded(row.nextUniform(1, 300), 3));

    private ReferenceData() {}

    private static long toPhoneNumber(long index) {
        return 13_000_000_000L + Vocabulary.permute(index, 6_000_000_000L);
    }

    static RowBlockWriter writeSaleWithoutAmount(RowBlockWriter row) {
        row.addField(row.getRowIndex() + 1)
                .addField(row.pickRandom(Vocabulary.DAYS))
                .addField(row.pickRandom(Vocabulary.NAMES));
        return row.addField("P").addPadded(row.nextUniform(0, 999), 3);
    }

    private static void writeSentence(RowBlockWriter row) {
        for (int index = 0; index < WORDS_PER_LINE; index++) {
            long rank = row.nextZipf(1_000_000);
            row.add(index == 0 ? "" : " ").add(Vocabulary.toWord(rank)).add(rank % 50 == 49 ? "jxch" : "");
        }
    }

    /// Each phone number has about eight bills.
    private static void writeBill(RowBlockWriter row) {
        row.addField(toPhoneNumber(row.nextUniform(0, row.totalRowCount / 8)));
        for (int fee = 0; fee < 4; fee++) {
            row.addField().addDecimal(row.nextUniform(0, 9_999), 2);
        }
    }

    private static long nextScore(RowBlockWriter row) {
        return Math.clamp(row.nextGaussian(70, 15), 0, 100);
    }
}
