package dev.tidelog.conformance.stores;

import dev.tidelog.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;

/** Commits files to a table with a skewed clock, and prints each version with its file. */
public final class WriterProcess {

  private WriterProcess() {}

  /**
   * Takes the location, the clock's offset in hours and a number of commits. It starts when its
   * input ends.
   */
  public static void main(String[] arguments) throws IOException {
    Clock skewed = Clock.offset(Clock.systemUTC(), Duration.ofHours(Long.parseLong(arguments[1])));
    try (Table table = Table.open(arguments[0], Site.options().withClock(skewed))) {
      System.out.println("ready at " + table.latest().version());
      System.in.transferTo(OutputStream.nullOutputStream());
      for (int i = 0; i < Integer.parseInt(arguments[2]); i++) {
        String name = "skew" + arguments[1] + "-" + i;
        System.out.println(table.appendFiles(PlainLog.file(name)).version() + " " + name);
      }
    }
  }
}
