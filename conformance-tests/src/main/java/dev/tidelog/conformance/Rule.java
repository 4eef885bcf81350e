package dev.tidelog.conformance;

/** A numbered rule of the specification, such as {@code TIME-3}. */
public record Rule(String id, Origin origin) {
  /** Whose rule it is. */
  public enum Origin {
    DELTA,
    TIDELOG
  }
}
