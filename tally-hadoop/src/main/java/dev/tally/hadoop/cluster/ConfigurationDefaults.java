package dev.tally.hadoop.cluster;

import dev.tally.InvalidJobException;
import dev.tally.util.Identifiers;
import org.apache.hadoop.conf.Configuration;

/// Distinguishes Hadoop's defaults, which tally may override, from values set by the user or the site configuration.
public final class ConfigurationDefaults {
    private ConfigurationDefaults() {}

    /// Returns whether `property` is set for this job, rather than by a default or a site-wide file.
    public static boolean isSetForJob(Configuration configuration, String property) {
        return isOverridden(configuration, property)
                && !getPropertySource(configuration, property).endsWith("-site.xml");
    }

    /// Returns `property` as an integer, which may have a size suffix such as `m` or `g`.
    public static long getLong(Configuration configuration, String property, long defaultValue) {
        try {
            return configuration.getLongBytes(property, defaultValue);
        } catch (IllegalArgumentException e) {
            throw new InvalidJobException(
                    property + " needs a number, and is " + Identifiers.quote(configuration.get(property)));
        }
    }

    /// Sets `property` unless the user or the site configuration has set it.
    public static void setDefault(Configuration configuration, String property, Object value) {
        if (!isOverridden(configuration, property)) {
            configuration.set(property, value.toString());
        }
    }

    static boolean isOverridden(Configuration configuration, String property) {
        return configuration.get(property) != null
                && !getPropertySource(configuration, property).endsWith("-default.xml");
    }

    private static String getPropertySource(Configuration configuration, String property) {
        String[] sources = configuration.getPropertySources(property);
        return sources == null || sources.length == 0 ? "" : sources[0];
    }
}
