package dev.tidelog.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import io.delta.sql.parser.DeltaSqlParser;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.command.ExternalCommandExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicySqlTest {
  private static final Schema SCHEMA = Schema.parse("id long, day date");

  @TempDir Path dir;
  private final SparkSession spark = Cluster.session().newSession();

  @Test
  void aPolicyIsSetAndUnsetOnACatalogTableThatDeltaGoesOnUsing() {
    Path location = dir.resolve("a b");
    spark.sql("CREATE DATABASE IF NOT EXISTS db");
    spark.sql(
        "CREATE TABLE db.t (Location string, day date) USING delta PARTITIONED BY (day) LOCATION '"
            + location
            + "'");
    assertThat(spark.sql("ALTER TABLE db.t SET POLICY (RETENTION=30D)").first().getString(0))
        .isEqualTo("1");
    assertThat(policy(location).orElseThrow().count()).isEqualTo(30);
    assertThat(spark.sql("SHOW TBLPROPERTIES db.t").collectAsList())
        .anyMatch(row -> row.getString(0).startsWith("tidelog.retention"));
    spark.sql("USE db");
    spark.sql("alter table t unset policy (retention)");
    assertThat(policy(location)).isEmpty();
    assertThat(spark.sql("DESCRIBE HISTORY db.t").select("operation").first().getString(0))
        .isEqualTo("UNSET POLICY");
  }

  @Test
  void aZoneNeedsTheSessionsConsent() {
    String statement =
        "ALTER TABLE delta.`"
            + pathTable()
            + "` SET POLICY (RETENTION=2M AT TIME ZONE 'Asia/Kolkata')";
    assertThatThrownBy(() -> spark.sql(statement))
        .hasMessageContaining("spark.tidelog.retention.timeZone.enabled");
    assertThat(policy(dir)).isEmpty();
    spark.sql("SET spark.tidelog.retention.timeZone.enabled=true");
    spark.sql(statement);
    assertThat(policy(dir).orElseThrow().zone()).contains(ZoneId.of("Asia/Kolkata"));
  }

  @Test
  void aPolicyNamesSeveralColumns() {
    Schema schema = Schema.parse("id long, date date, hour int");
    Table.create(dir.toString(), TableDefinition.of(schema).partitionedBy("date", "hour")).close();
    spark.sql("ALTER TABLE delta.`" + dir + "` SET POLICY (RETENTION=12H) ON COLUMNS (date, hour)");
    assertThat(policy(dir).orElseThrow().columns()).containsExactly("date", "hour");
    assertThat(Cluster.job(spark, 0, "retain", dir.toString(), "--dry-run"))
        .contains("ON COLUMNS", "files: 0");
  }

  @Test
  void deltasParserPassesAPolicyOnWhenItComesFirst() {
    DeltaSqlParser delta = new DeltaSqlParser(withoutDelta().sessionState().sqlParser());
    assertThat(delta.parsePlan("ALTER TABLE db.t SET POLICY (RETENTION=3D AT TIME ZONE '+05:30')"))
        .isInstanceOf(ExternalCommandExecutor.class);
  }

  @Test
  void otherStatementsKeepTheirParametersAndSparksOwnErrors() {
    SparkSession plain = withoutDelta();
    assertThat(
            plain
                .sql("SELECT :text", Map.<String, Object>of("text", "SET POLICY"))
                .first()
                .getString(0))
        .isEqualTo("SET POLICY");
    assertThatThrownBy(() -> plain.sql("ALTER TABLE t SET NONSENSE"))
        .isInstanceOf(ParseException.class);
  }

  @Test
  void aViewOrAFaultyPolicyIsRefused() {
    spark.sql("CREATE TEMPORARY VIEW v AS SELECT 1");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE v SET POLICY (RETENTION=3D)"))
        .hasMessageContaining("not a Delta table");
    assertThatThrownBy(
            () -> spark.sql("ALTER TABLE delta.`" + pathTable() + "` SET POLICY (RETENTION=0D)"))
        .hasMessageContaining("out of range");
  }

  /** A session of its own gets only the extension that the cluster's settings name. */
  private static SparkSession withoutDelta() {
    return SparkSession.builder().create();
  }

  private Path pathTable() {
    Table.create(dir.toString(), TableDefinition.of(SCHEMA).partitionedBy("day")).close();
    return dir;
  }

  private static Optional<RetentionPolicy> policy(Path location) {
    try (Table table = Table.open(location.toString())) {
      return Retention.of(table).policy();
    }
  }
}
