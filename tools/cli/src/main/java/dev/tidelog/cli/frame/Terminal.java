package dev.tidelog.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;

/** The process's surroundings, which tests replace: its streams and the real clock. */
public record Terminal(
    InputStream in, OutputStream out, PrintStream err, Set<Screen> screens, Clock clock) {
  /** The streams that a person is looking at. */
  public enum Screen {
    OUT,
    ERR
  }

  /** The real ones. Java cannot tell which stream is a terminal, so the start script says. */
  public static Terminal ofProcess() {
    Set<Screen> screens = new HashSet<>();
    if (Boolean.getBoolean("tidelog.terminal.out")) {
      screens.add(Screen.OUT);
    }
    if (Boolean.getBoolean("tidelog.terminal.err")) {
      screens.add(Screen.ERR);
    }
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    return new Terminal(
        System.in, new FileOutputStream(FileDescriptor.out), err, screens, Clock.systemUTC());
  }
}
