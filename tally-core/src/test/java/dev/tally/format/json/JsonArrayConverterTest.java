package dev.tally.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonArrayConverterTest {
    private static final List<String> STRING_PARTS =
            List.of("a", "]", "}", "{", "[", ",", "\\\"", "\\\\", "\\n", "东", "y_Y", "x".repeat(61));

    private static final List<String> WHITESPACE = List.of("", "", "\n", "\r\n    ", "\n\t", "\t");

    private final Random random = new Random(1);

    private String pickRandom(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /// No string contains whitespace, so removing all of it gives a canonical form.
    private String generateValue(int depth) {
        int kind = random.nextInt(depth > 2 ? 2 : 4);
        StringJoiner parts = new StringJoiner(kind == 1 ? "" : "," + pickRandom(WHITESPACE));
        for (int count = kind == 0 ? 0 : random.nextInt(4); count > 0; count--) {
            parts.add(kind == 1 ? pickRandom(STRING_PARTS) : (kind == 2 ? "\"k\":" : "") + generateValue(depth + 1));
        }
        return pickRandom(WHITESPACE)
                + switch (kind) {
                    case 0 -> "-1.5";
                    case 1 -> "\"" + parts + "\"";
                    case 2 -> "{" + parts + "}";
                    default -> "[" + parts + "]";
                }
                + pickRandom(WHITESPACE);
    }

    @Test
    void eachElementBecomesOneLineWhateverTheReadSizes() throws IOException {
        for (int round = 0; round < 300; round++) {
            List<String> elements = Stream.generate(() -> generateValue(0))
                    .limit(random.nextInt(40))
                    .toList();
            int maxReadBytes = 1 << random.nextInt(10);
            InputStream input = new ByteArrayInputStream(("[" + String.join(",", elements) + "]\n").getBytes(UTF_8)) {
                @Override
                public synchronized int read(byte[] target, int offset, int length) {
                    return super.read(target, offset, Math.min(length, 1 + random.nextInt(maxReadBytes)));
                }
            };
            String lines =
                    new String(new JsonArrayConverter().convert(input, null).readAllBytes(), UTF_8);
            assertThat(lines.lines().filter(line -> !line.isEmpty()).map(line -> line.replaceAll("\\s", "")))
                    .containsExactlyElementsOf(elements.stream()
                            .map(element -> element.replaceAll("\\s", ""))
                            .toList());
        }
    }
}
