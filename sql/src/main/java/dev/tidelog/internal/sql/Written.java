package dev.tidelog.internal.sql;

/** An expression, with the text that it was read from. */
public record Written(Term term, String sql) {}
