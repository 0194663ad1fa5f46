package dev.tally.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Marks a method that loops over a whole batch or range, so that the JIT compiles it once and not in each caller.
///
/// It takes effect through `bin/tally-symbols.sh`, whose header says how to regenerate it, and covers all overloads.
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface DontInline {}
