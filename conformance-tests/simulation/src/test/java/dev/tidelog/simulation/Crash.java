package dev.tidelog.simulation;

/** Unwinds the stack of a process that has died. Its later store calls fail too, without effect. */
final class Crash extends Error {
  private static final long serialVersionUID = 1;

  Crash() {
    super("simulated crash", null, false, false);
  }
}
