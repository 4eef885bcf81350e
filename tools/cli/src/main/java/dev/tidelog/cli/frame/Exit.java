package dev.tidelog.cli.frame;

/** How a command ended. */
public enum Exit {
  /** It was done, or the verdict is yes. */
  DONE(0),
  /** The verdict is no. */
  NO(1),
  /** The command line was wrong. */
  USAGE(2),
  /** It was refused, or failed. */
  FAILED(3);

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  /** The process's exit status. */
  public int status() {
    return status;
  }
}
