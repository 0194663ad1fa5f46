package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.createCsvJob;
import static dev.tally.language.JobFixtures.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.BadRowException;
import dev.tally.InvalidJobException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortOrderTest {
    private static final String[] MIXED_VALUES = {"n/a", "", "10", "2015/5/3", "9", "Zoo", "2015-04-30", "-1e3"};

    @Test
    void descendingReversesValuesButNotTypeOrder() {
        assertThat(collectRows(createColumnJob(MIXED_VALUES).sort("x")))
                .containsExactly("-1e3", "9", "10", "2015-04-30", "2015/5/3", "Zoo", "n/a", "");
        assertThat(collectRows(createColumnJob(MIXED_VALUES).sort("x desc")))
                .containsExactly("10", "9", "-1e3", "2015/5/3", "2015-04-30", "n/a", "Zoo", "");
        assertThat(collectRows(createColumnJob(MIXED_VALUES).agg("min(x), max(x)")))
                .containsExactly("-1000|10");
    }

    @Test
    void onlyMixedTypeSortKeyProducesWarning() {
        assertThat(runJob(createColumnJob(MIXED_VALUES).sort("x")).notices())
                .singleElement()
                .asString()
                .contains("\"x\"", "text(");
        assertThat(runJob(createColumnJob("2", "", "1").sort("x")).notices()).isEmpty();
    }

    @Test
    void computedTextSortsAsText() {
        assertThat(collectRows(createColumnJob("9", "10").sort("text(x)"))).containsExactly("10", "9");
        assertThat(collectRows(createColumnJob("9", "10").sort("trim(x)"))).containsExactly("10", "9");
    }

    @Test
    void integerSortKeyIsColumnPosition() {
        assertThat(collectRows(createCsvJob("a,b\n1,9\n2,8\n").sort("2"))).containsExactly("2|8", "1|9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$%d", "%d%%"})
    void amountsAreOrderedByValue(String format) {
        assertThat(collectRows(createColumnJob(format.formatted(10), format.formatted(9))
                        .sort("x")))
                .containsExactly(format.formatted(9), format.formatted(10));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            zh    | 阿 李 王 张
            de    | apfel Äpfel Birne zebra
            sv    | apa Zebra ål äpple
            es-MX | nube nzinga ñame oso
            """)
    void collationFollowsLocale(String locale, String ascending) {
        String[] words = ascending.split(" ");
        String[] shuffled = {words[2], words[0], words[3], words[1]};
        assertThat(collectRows(createColumnJob(shuffled).sort("x collate " + locale)))
                .containsExactly(words);
        assertThat(collectRows(createColumnJob(shuffled).sort("x collate " + locale + " desc")))
                .containsExactly(words[3], words[2], words[1], words[0]);
    }

    @Test
    void unknownCollationIsRejected() {
        assertThatExceptionOfType(InvalidJobException.class)
                .isThrownBy(() -> collectRows(createColumnJob("a").sort("x collate nonsense")))
                .withMessageContaining("nonsense");
    }

    @Test
    void inputKeysGroupByRawTextAndComputedKeysByValue() {
        assertThat(collectRows(createColumnJob("10", "010", "10.0", "10").by("x")))
                .containsExactly("010|1", "10|2", "10.0|1");
        assertThat(collectRows(createColumnJob("10", "010", "10.0", "10").by("x + 0")))
                .containsExactly("10|4");
    }

    @Test
    void equivalentUnicodeKeysAndNullKeysEachFormOneGroup() {
        assertThat(collectRows(createCsvJob("x,n\ne\u0301,1\n\u00e9,1\n,1\n\\N,1\nnone,1\n")
                        .nullText("none")
                        .by("x")))
                .containsExactly("\u00e9|2", "|3");
    }

    @Test
    void untypedColumnsOfSameTypeCompareByValue() {
        String csv = "a,b\n010,10\n2015/5/3,3 May 2015\n10,ten\n";
        assertThat(collectRows(createCsvJob(csv).select("a = b"))).containsExactly("true", "true", "false");
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() -> collectRows(createCsvJob(csv).select("a < b")))
                .withMessageStartingWith("in.csv:4:");
    }
}
