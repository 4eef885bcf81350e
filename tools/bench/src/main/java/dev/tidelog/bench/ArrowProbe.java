package dev.tidelog.bench;

import dev.tidelog.Table;
import dev.tidelog.arrow.TidelogArrow;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * The JVM in which a table of {@link MixedRows} is read into Arrow, or by DuckDB. The answer is the
 * rows, the sum of their ids and the bytes of their text.
 */
public final class ArrowProbe {
  /** It touches every column, and leaves nothing to the files' statistics. */
  private static final String QUERY =
      "SELECT count(*) || ' ' || sum(id) || ' ' || sum(strlen(city) + strlen(code)), sum(quantity), sum(price), count_if(paid), last(\"day\"), last(\"at\") FROM read_parquet(%s)";

  private ArrowProbe() {}

  static List<Result> besideDuckDb(Bench bench) throws IOException {
    int rows = bench.fixtures().size(10_000_000);
    Path table =
        bench
            .fixtures()
            .kept("arrow-" + rows, path -> new TidelogContender().appendBatches(path, rows));
    List<Samples> scans =
        bench.alternate(
            Stream.of("TIDELOG", "DUCKDB")
                .map(
                    engine ->
                        new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xms3g",
                                "-Xmx3g",
                                "-XX:+AlwaysPreTouch",
                                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                                "-Dslf4j.internal.verbosity=ERROR",
                                "-cp",
                                System.getProperty("java.class.path"),
                                ArrowProbe.class.getName(),
                                engine,
                                Integer.toString(bench.runs()),
                                table.toString())
                            .redirectError(ProcessBuilder.Redirect.INHERIT))
                .toArray(ProcessBuilder[]::new));
    scans.get(0).requireSameAnswer(scans.get(1));
    return List.of(
        Result.cost(
            "scan 10 million rows of 8 mixed columns into Arrow",
            scans.get(0),
            "DuckDB",
            scans.get(1),
            "ms",
            1.25));
  }

  /** Takes an engine, the number of runs and the table. */
  public static void main(String[] words) throws IOException {
    String[] answer = {""};
    Probe.repeat(
        Integer.parseInt(words[1]),
        () ->
            Probe.millis(
                () ->
                    answer[0] =
                        words[0].equals("DUCKDB") ? query(Path.of(words[2])) : scan(words[2])));
    System.out.println(answer[0]);
  }

  private static String scan(String location) throws IOException {
    long rows = 0;
    long ids = 0;
    long text = 0;
    try (Table table = Table.open(location);
        BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = TidelogArrow.reader(table.latest().scan(), allocator)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        int size = batch.getRowCount();
        BigIntVector id = (BigIntVector) batch.getVector("id");
        var values =
            id.getDataBuffer()
                .nioBuffer(0, size * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
        for (int i = 0; i < size; i++) {
          ids += values.get(i);
        }
        text +=
            ((VarCharVector) batch.getVector("city")).getEndOffset(size - 1)
                + (long) ((VarCharVector) batch.getVector("code")).getEndOffset(size - 1);
        rows += size;
      }
    }
    return rows + " " + ids + " " + text;
  }

  private static String query(Path table) throws IOException {
    try (Connection connection = DuckDb.connect();
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(QUERY.formatted(DuckDb.literal(table.resolve("*.parquet"))))) {
      result.next();
      return result.getString(1);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
