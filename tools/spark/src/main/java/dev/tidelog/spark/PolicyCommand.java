package dev.tidelog.spark;

import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.retention.RetentionPolicy;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.ExternalCommandRunner;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Stores or removes a table's policy when Spark runs the statement, and returns the version. */
final class PolicyCommand implements ExternalCommandRunner {
  private static final String TIME_ZONE_CONF = "spark." + RetentionPolicy.TIME_ZONE_OPTION;

  private final SparkSession spark;
  private final PolicyStatement statement;

  PolicyCommand(SparkSession spark, PolicyStatement statement) {
    this.spark = spark;
    this.statement = statement;
  }

  @Override
  public String[] executeCommand(String sql, CaseInsensitiveStringMap unused) {
    if (statement.policy().flatMap(RetentionPolicy::zone).isPresent()
        && !Boolean.parseBoolean(spark.conf().get(TIME_ZONE_CONF, "false"))) {
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "A policy with a time zone is not enabled in this session. Run SET "
              + TIME_ZONE_CONF
              + "=true, or leave the zone out.");
    }
    String path = statement.path().orElseGet(this::catalogLocation);
    try (Table table = Table.open(SparkTables.location(spark, path), SparkTables.options(spark))) {
      Retention retention = Retention.of(table);
      long version = statement.policy().map(retention::set).orElseGet(retention::unset);
      return new String[] {Long.toString(version)};
    }
  }

  /** Asks in SQL, which every catalog answers and which applies the session's access rules. */
  private String catalogLocation() {
    String name =
        statement.table().stream()
            .map(part -> "`" + part.replace("`", "``") + "`")
            .collect(Collectors.joining("."));
    Map<String, String> details = new HashMap<>();
    boolean pastColumns = false;
    for (Row row : spark.sql("DESCRIBE TABLE EXTENDED " + name).collectAsList()) {
      pastColumns |= "# Detailed Table Information".equals(row.getString(0));
      if (pastColumns) {
        details.put(row.getString(0), row.getString(1));
      }
    }
    String location = details.get("Location");
    if (location == null || !"delta".equalsIgnoreCase(details.get("Provider"))) {
      throw new TidelogException(
          ErrorCode.NOT_A_TABLE,
          name
              + " is not a Delta table, so it cannot have a policy. Name a table that was created USING delta.");
    }
    return location;
  }
}
