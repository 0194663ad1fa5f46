/// Renders result rows as a terminal table, with optional bar charts.
@NullMarked
package dev.tally.format.table;

import org.jspecify.annotations.NullMarked;
