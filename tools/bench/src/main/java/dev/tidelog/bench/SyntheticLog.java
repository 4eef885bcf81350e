package dev.tidelog.bench;

import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** Writes a log with in-commit timestamps and no data files. Commits come in bursts. */
final class SyntheticLog {
  static final long START_MILLIS = 1_750_000_000_000L;
  static final int ROWS_PER_FILE = 1000;

  private static final Schema SCHEMA =
      Schema.parse("id long, name string, amount double, day date");

  private final SplittableRandom random;
  private final int filesPerCommit;
  private long file;

  /** Each commit has a generator of its own, so that they can be made side by side. */
  private SyntheticLog(int version, int filesPerCommit) {
    this.random = new SplittableRandom(version);
    this.file = (version - 1L) * filesPerCommit;
    this.filesPerCommit = filesPerCommit;
  }

  /** Returns each version's time. They are uneven, so that a search cannot assume a rate. */
  static long[] times(int commits) {
    Random gaps = new Random(11);
    long[] times = new long[commits];
    long now = START_MILLIS;
    for (int version = 0; version < commits; version++) {
      now += 1 + (long) (gaps.nextExponential() * 20_000 * (version / 500 % 7 == 3 ? 30 : 1));
      times[version] = now;
    }
    return times;
  }

  static LocalDate dayOf(long file) {
    return LocalDate.of(2025, 1, 1).plusDays(file % 365);
  }

  /** Writes versions 0 to {@code commits - 1}. A longer log starts with a shorter one. */
  static void write(Path table, int commits, int filesPerCommit) throws IOException {

    long[] times = times(commits);
    Files.createDirectories(table.resolve("_delta_log"));
    IntStream.range(0, commits)
        .parallel()
        .forEach(
            version -> {
              String lines =
                  new SyntheticLog(version, filesPerCommit).commit(version, times[version]);
              try {
                Files.writeString(commit(table, version), lines.replace('\'', '"'));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  static Path commit(Path table, long version) {
    return table.resolve("_delta_log").resolve(String.format(Locale.ROOT, "%020d.json", version));
  }

  private String commit(int version, long time) {
    StringBuilder lines = new StringBuilder();
    lines.append(
        "{'commitInfo':{'inCommitTimestamp':"
            + time
            + ",'timestamp':"
            + time
            + ",'operation':'"
            + (version == 0 ? "CREATE TABLE" : "WRITE")
            + "','operationParameters':{},'isBlindAppend':true,'txnId':'"
            + id()
            + "'}}\n");
    if (version == 0) {
      lines.append(
          "{'protocol':{'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['inCommitTimestamp']}}\n");
      lines.append(
          "{'metaData':{'id':'"
              + id()
              + "','format':{'provider':'parquet','options':{}},'schemaString':'"
              + SCHEMA.toJson().replace("\"", "\\'")
              + "','partitionColumns':['day'],'configuration':{'delta.enableInCommitTimestamps':'true','delta.checkpointInterval':'100000000',"
              + "'delta.enableExpiredLogCleanup':'false'},'createdTime':"
              + time
              + "}}\n");
    }
    for (int i = 0; version > 0 && i < filesPerCommit; i++, file++) {
      String stats =
          "{'numRecords':"
              + ROWS_PER_FILE
              + ",'minValues':{'id':"
              + file * ROWS_PER_FILE
              + ",'name':'a"
              + name()
              + "','amount':"
              + random.nextDouble()
              + "},'maxValues':{'id':"
              + ((file + 1) * ROWS_PER_FILE - 1)
              + ",'name':'z"
              + name()
              + "','amount':"
              + (1 + random.nextDouble() * 1000)
              + "},'nullCount':{'id':0,'name':"
              + random.nextInt(5)
              + ",'amount':0}}";
      lines.append(
          "{'add':{'path':'day="
              + dayOf(file)
              + "/part-00000-"
              + id()
              + ".c000.snappy.parquet','partitionValues':{'day':'"
              + dayOf(file)
              + "'},'size':"
              + (100_000 + random.nextInt(900_000))
              + ",'modificationTime':"
              + time
              + ",'dataChange':true,'stats':'"
              + stats.replace("'", "\\'")
              + "'}}\n");
    }
    return lines.toString();
  }

  private UUID id() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  private String name() {
    return HexFormat.of().toHexDigits(random.nextInt()).substring(2);
  }
}
