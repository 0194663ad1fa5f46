package dev.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    @Test
    void typedAccessorsReturnComputedValues() {
        String input = "amount,day,time\n\"1,234.50\",2024/02/29,2024-02-29T10:11:12.5\n";
        Job job = Job.builder()
                .input("rows.csv", new ByteArrayInputStream(input.getBytes(UTF_8)))
                .select("number(amount) as a, amount * 2 as b, date(day) as d, time as t")
                .build();
        List<Row> rows = new ArrayList<>();
        Engine.local(Settings.defaults()).run(job, Output.rows(rows::add));
        Row row = rows.getFirst();
        assertThat(row.getBigDecimal("A")).isEqualByComparingTo("1234.5");
        assertThat(row.getLong(1)).isEqualTo(2469);
        assertThat(row.getLocalDate("d")).isEqualTo(LocalDate.of(2024, 2, 29));
        assertThat(row.getLocalDateTime("d")).isEqualTo(LocalDateTime.of(2024, 2, 29, 0, 0));
        assertThat(row.getLocalDateTime(3)).isEqualTo(LocalDateTime.of(2024, 2, 29, 10, 11, 12, 500_000_000));
    }

    @Test
    void missingValueIsNull() {
        Row row = new Row(List.of("a"), List.of(""));
        assertThat(row.getBigDecimal(0)).isNull();
        assertThat(row.getLocalDate(0)).isNull();
    }

    @Test
    void inexactLongIsRejectedWithColumnAndValue() {
        for (String text : List.of("", "1.5", "9223372036854775808", "abc")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new Row(List.of("a"), List.of(text)).getLong("a"))
                    .withMessageContaining("value \"" + text + "\" of column \"a\"");
        }
    }
}
