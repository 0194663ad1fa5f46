package dev.tally.cli;

import dev.tally.util.Identifiers;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Suggests an option for an unknown option name.
final class OptionSuggester {
    /// The names of equivalent options in SQL and other tools.
    private static final Map<String, Option> SYNONYMS = Map.of(
            "group", Option.BY,
            "group-by", Option.BY,
            "order-by", Option.SORT,
            "filter", Option.WHERE,
            "limit", Option.TOP,
            "head", Option.TOP,
            "format", Option.TO,
            "sep", Option.DELIMITER,
            "force", Option.OVERWRITE);

    private OptionSuggester() {}

    static @Nullable Option suggestOption(String arg) {
        String givenName = arg.replaceFirst("^-+", "").toLowerCase(Locale.ROOT);
        Option nearest = SYNONYMS.get(givenName);
        int minDistance = nearest == null ? Math.min(3, givenName.length()) : 0;
        for (Option option : Option.values()) {
            String name = option.longName.substring(2);
            int distance = Identifiers.computeEditDistance(givenName, name);
            if (distance > 1 && givenName.length() > 2 && (name.startsWith(givenName) || givenName.startsWith(name))) {
                distance = 2;
            }
            if (distance < minDistance) {
                minDistance = distance;
                nearest = option;
            }
        }
        return nearest;
    }
}
