package dev.tidelog.fuzz;

/** What Jazzer calls. Its one argument names the target. */
public final class JazzerEntry {
  private static Target target = Target.COMMIT_LINES;

  private JazzerEntry() {}

  public static void fuzzerInitialize(String[] args) {
    target = Target.valueOf(args[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    target.feed(input);
  }
}
