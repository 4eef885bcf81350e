package dev.tidelog.bench;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** Rows of eight mixed columns, each value a cheap function of the row's number. */
final class MixedRows {
  static final Schema SCHEMA =
      Schema.parse(
          "id long, quantity int, price double, city string, code string, paid boolean, day date, at timestamp");

  /** The rows in a batch, for both engines. */
  static final int BATCH = 4096;

  private static final List<String> CITIES =
      IntStream.range(0, 500).mapToObj(i -> "City number " + i).toList();

  private long rows;
  private long digest;

  static int quantity(long id) {
    return (int) (mix(id) % 1000);
  }

  static double price(long id) {
    return (mix(id) >> 10) % 1_000_000 / 100.0;
  }

  static String city(long id) {
    return CITIES.get((int) ((mix(id) >> 20) % CITIES.size()));
  }

  static String code(long id) {
    return Long.toHexString(mix(id) >> 15);
  }

  static boolean paid(long id) {
    return mix(id) % 3 == 0;
  }

  static int epochDay(long id) {
    return 20_000 + (int) (id / 50_000);
  }

  static long epochMicros(long id) {
    return 1_750_000_000_000_000L + id * 1_700_123;
  }

  static Row row(long id) {
    return row(id, id);
  }

  /** Returns the row with an id and the values of another row. */
  static Row row(long id, long other) {
    return Row.of(
        SCHEMA,
        id,
        quantity(other),
        price(other),
        city(other),
        code(other),
        paid(other),
        LocalDate.ofEpochDay(epochDay(other)),
        Instant.ofEpochSecond(0, epochMicros(other) * 1000));
  }

  /** Returns the digest of rows that were read from Parquet, and closes them. */
  static String answerOf(Rows rows) {
    MixedRows seen = new MixedRows();
    try (rows) {
      for (ColumnBatch batch : ColumnBatches.behind(rows).orElseThrow()) {
        for (int i = 0; i < batch.size(); i++) {
          seen.add(
              batch.column(0).getLong(i),
              batch.column(1).getLong(i),
              batch.column(2).getDouble(i),
              String.valueOf(batch.column(3).get(i)),
              String.valueOf(batch.column(4).get(i)),
              batch.column(5).getBoolean(i),
              batch.column(6).getLong(i),
              batch.column(7).getLong(i));
        }
      }
    }
    return seen.answer();
  }

  /** Adds a row that was read. The digest does not depend on the order of rows. */
  void add(
      long id,
      long quantity,
      double price,
      String city,
      String code,
      boolean paid,
      long epochDay,
      long epochMicros) {
    rows++;
    digest +=
        mix(id)
            ^ (quantity
                + Double.doubleToLongBits(price)
                + city.length()
                + code.hashCode()
                + (paid ? 1 : 0)
                + epochDay
                + epochMicros);
  }

  String answer() {
    return rows + " rows, digest " + digest;
  }

  private static long mix(long id) {
    long mixed = id * 0x9E3779B97F4A7C15L;
    return ((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 1;
  }
}
