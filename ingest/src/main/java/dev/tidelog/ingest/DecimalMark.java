package dev.tidelog.ingest;

/** The character before a number's fraction. The other one may then separate thousands. */
public enum DecimalMark {
  POINT,
  COMMA
}
