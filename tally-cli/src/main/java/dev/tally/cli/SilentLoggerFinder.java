package dev.tally.cli;

import java.util.ResourceBundle;

/// Discards what libraries log through `System.Logger`, such as Hardwood's warnings about a corrupt footer. The command
/// reports each failure itself, in one line.
public final class SilentLoggerFinder extends System.LoggerFinder {
    @Override
    public System.Logger getLogger(String name, Module module) {
        return new SilentLogger(name);
    }

    private record SilentLogger(String getName) implements System.Logger {
        @Override
        public boolean isLoggable(Level level) {
            return false;
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {}

        @Override
        public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {}
    }
}
