package dev.tidelog.internal.parquet;

/** Says what is wrong with a file's bytes. {@link ParquetReader} adds the name and the remedy. */
final class MalformedParquetException extends RuntimeException {
  private static final long serialVersionUID = 1;

  MalformedParquetException(String problem) {
    super(problem);
  }

  MalformedParquetException(String problem, Throwable cause) {
    super(problem, cause);
  }

  static void require(boolean condition, String problem) {
    if (!condition) {
      throw new MalformedParquetException(problem);
    }
  }

  /** Refuses a length that the heap cannot hold, before anything is allocated for it. */
  static void requireRoom(long bytes, String what) {
    long limit = Math.min(Runtime.getRuntime().maxMemory() / 3, Integer.MAX_VALUE - (1 << 16));
    if (bytes < 0 || bytes > limit) {
      throw new MalformedParquetException(
          what + " claims " + bytes + " bytes, and this heap allows " + limit + " (see -Xmx)");
    }
  }
}
