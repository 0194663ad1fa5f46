/// Regular expressions with the syntax and captures of RE2. Callers use [Regex] and [RegexMatcher].
@NullMarked
package dev.tally.regex;

import org.jspecify.annotations.NullMarked;
