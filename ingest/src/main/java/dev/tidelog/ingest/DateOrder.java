package dev.tidelog.ingest;

/** The order of day, month and year in a date that is written in digits alone. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
