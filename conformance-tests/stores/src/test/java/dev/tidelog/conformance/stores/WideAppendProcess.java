package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Appends 400 MB that do not compress, spread evenly over 100 partitions, in a heap of 256 MB. */
public final class WideAppendProcess {
  private static final Schema SCHEMA = Schema.parse("part int, noise binary");
  private static final int ROWS = 400_000;
  private static final int ROW_BYTES = 1_000;

  private WideAppendProcess() {}

  /** Runs the append in a JVM of its own, and tells whether it succeeded. */
  static boolean run(String location) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
                java,
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                WideAppendProcess.class.getName(),
                location)
            .inheritIO()
            .start()
            .waitFor()
        == 0;
  }

  /** Takes the location of the new table. */
  public static void main(String[] arguments) {
    SplittableRandom random = new SplittableRandom(1);
    Iterator<Row> rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                row -> {
                  byte[] noise = new byte[ROW_BYTES];
                  random.nextBytes(noise);
                  return Row.of(SCHEMA, row % 100, noise);
                })
            .iterator();
    try (Table table =
        Table.create(
            arguments[0], TableDefinition.of(SCHEMA).partitionedBy("part"), Site.options())) {
      table.append(Rows.of(SCHEMA, rows, () -> {}));
      assertThat(table.latest().size().sizeBytes()).isGreaterThan((long) ROWS * ROW_BYTES);
    }
    // A connector's idle threads would keep the process for a minute.
    System.exit(0);
  }
}
