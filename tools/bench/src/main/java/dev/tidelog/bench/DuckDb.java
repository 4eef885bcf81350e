package dev.tidelog.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** A process in which DuckDB writes the rows of a query to one Parquet file. */
public final class DuckDb {
  private DuckDb() {}

  /** Returns the command. The codec and its level are those of Tidelog. */
  static ProcessBuilder copy(String query, Path target) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        DuckDb.class.getName(),
        "COPY ("
            + query
            + ") TO "
            + literal(target)
            + " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)");
  }

  static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  static Connection connect() throws SQLException {
    Properties settings = new Properties();
    // Parquet and JSON are built in, so nothing is ever downloaded.
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", Integer.toString(Runtime.getRuntime().availableProcessors()));
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(arguments[0]);
    }
  }
}
