/// The lexer, parser and syntax tree of the expression language, without semantic analysis.
@NullMarked
package dev.tally.sql;

import org.jspecify.annotations.NullMarked;
