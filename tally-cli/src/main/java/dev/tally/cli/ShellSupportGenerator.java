package dev.tally.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Generates the man page and shell completions from [Option], for the distribution's `share` directory.
public final class ShellSupportGenerator {
    private ShellSupportGenerator() {}

    /// `args[0]` is the output directory.
    public static void main(String[] args) throws IOException {
        Path shareDirectory = Path.of(args[0]);
        writeFile(shareDirectory.resolve("man/man1"), "tally.1", generateManPage());
        writeFile(shareDirectory.resolve("bash-completion/completions"), "tally", generateBashCompletion());
        writeFile(shareDirectory.resolve("zsh/site-functions"), "_tally", generateZshCompletion());
    }

    private static void writeFile(Path directory, String name, String text) throws IOException {
        Files.writeString(Files.createDirectories(directory).resolve(name), text);
    }

    private static String generateManPage() throws IOException {
        StringBuilder options = new StringBuilder();
        for (Option.HelpSection section : Option.HelpSection.values()) {
            options.append(".SS " + escapeRoff(section.title) + "\n");
            for (Option option : Option.values()) {
                if (option.section == section) {
                    options.append(".TP\n\\fB" + escapeRoff(option.formatUsage()) + "\\fR\n"
                            + escapeRoff(option.description) + ".\n");
                }
            }
        }
        return """
                .TH TALLY 1 "" "tally %s"
                .SH NAME
                tally \\- %s
                .SH SYNOPSIS
                %s
                .SH DESCRIPTION
                %s.SH EXAMPLES
                .nf
                %s.fi
                .SH OPTIONS
                %s.SH ENVIRONMENT
                .TP
                .B JAVA_HOME
                The Java to run, 25 or later.
                .TP
                .B TALLY_JAVA_OPTS
                More flags for the JVM.
                .TP
                .B TALLY_CACHE
                The directory of the start-up cache, by default ~/.cache/tally. Set it empty for none.
                .TP
                .B HADOOP_CONF_DIR
                The cluster's configuration.
                .TP
                .B NO_COLOR
                Turns off bold and color.
                .SH EXIT STATUS
                %s""".formatted(
                        Help.readVersion(),
                        Help.SUMMARY,
                        escapeRoff(Help.SYNOPSIS),
                        escapeRoff(Help.DESCRIPTION),
                        escapeRoff(Help.EXAMPLES),
                        options,
                        Help.EXIT_STATUSES);
    }

    private static String escapeRoff(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
    }

    private static String generateBashCompletion() {
        List<String> names = new ArrayList<>();
        StringBuilder cases = new StringBuilder();
        for (Option option : Option.values()) {
            names.addAll(option.getNames());
            if (option.takesValue() && !option.takesPath()) {
                cases.append("    %s) words='%s' ;;\n"
                        .formatted(String.join("|", option.getNames()), String.join(" ", option.getChoices())));
            }
        }
        return """
                # Completes tally's options and their values. Where it offers nothing, bash offers file names.
                _tally() {
                  local words
                  case $3 in
                %s    *) [[ $2 == -* ]] || return 0; words='%s' ;;
                  esac
                  compopt +o default 2>/dev/null
                  COMPREPLY=($(compgen -W "$words" -- "$2"))
                }
                complete -o default -F _tally tally
                """.formatted(cases, String.join(" ", names));
    }

    private static String generateZshCompletion() {
        StringBuilder script = new StringBuilder("#compdef tally\n_arguments -S \\\n");
        for (Option option : Option.values()) {
            String action = option.takesPath()
                    ? "_files"
                    : option.getChoices().isEmpty() ? " " : "(" + String.join(" ", option.getChoices()) + ")";
            String value = option.takesValue() ? ":" + option.valueLabel + ":" + action : "";
            String description = option.description.replaceAll("[\\[\\]:\\\\]", "\\\\$0");
            for (String name : option.getNames()) {
                script.append("  '" + ("*" + name + "[" + description + "]" + value).replace("'", "'\\''") + "' \\\n");
            }
        }
        return script + "  '*:input:{compset -P @; _files}'\n";
    }
}
