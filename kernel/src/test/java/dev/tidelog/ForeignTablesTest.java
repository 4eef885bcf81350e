package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Period;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What other engines leave in a table, and what must become of it. */
class ForeignTablesTest {
  private static final String ID = "{'name':'id','type':'long','nullable':true,'metadata':{}}";
  private static final String POINT =
      "{'type':'udt','pyClass':'geo.PointUDT','sqlType':{'type':'struct','fields':[{'name':'x','type':'double','nullable':true,'metadata':{}}]}}";

  @TempDir Path folder;

  private RawLog log() {
    return new RawLog(folder);
  }

  private static String column(String name, String type, String metadata) {
    return "{'name':'"
        + name
        + "','type':"
        + type
        + ",'nullable':true,'metadata':{"
        + metadata
        + "}}";
  }

  private static String header(String properties, String... columns) {
    String schema = "{'type':'struct','fields':[" + String.join(",", columns) + "]}";
    return "{'metaData':{'id':'t','format':{'provider':'parquet','options':{},'dialect':2},'schemaString':'"
        + schema.replace("'", "\\'")
        + "','partitionColumns':[],'configuration':{"
        + properties
        + "},'owner':{'team':7}}}";
  }

  private Table table(String properties, String... columns) throws IOException {
    return log().commit(0, RawLog.info(), RawLog.LEGACY, header(properties, columns)).open();
  }

  private String commit(long version) throws IOException {
    return Files.readString(log().commitFile(version)).replace("\\\"", "'").replace('"', '\'');
  }

  @Test
  void aSchemaChangeKeepsWhatItDoesNotUnderstand() throws IOException {
    String odd =
        "{'name':'v','type':{'type':'array','elementType':"
            + POINT
            + ",'containsNull':true,'sorted':true},'nullable':true,'metadata':{},'unit':'m'}";
    String sized = column("c", "'varchar(3)'", "");
    try (Table table = table("", ID, odd, sized, column("p", POINT, ""))) {
      table.write().mergeSchema().append(rows("id long, z int", 1L, 2));
      assertThat(commit(1)).contains(odd, sized, "'dialect':2", "'owner':{'team':7}", "'name':'z'");

      table.write().set(Map.of("delta.columnMapping.mode", "name"));
      assertThat(commit(2)).contains("'elementType':" + POINT, "'unit':'m'", "'owner':{'team':7}");
      table.checkpoint();
      assertFails(
              ErrorCode.UNSUPPORTED_FEATURE,
              () -> table.write().mergeSchema().append(rows("p struct<y: int>", (Object) null)))
          .hasMessageContaining("user-defined");
    }
    assertThat(Recovery.at(folder.toString(), TableOptions.defaults()).check(Depth.CONTENT).isOk())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'geometry(4326)'",
        "{'type':'tensor','rank':2}",
        "{'type':'array','elementType':'time(6)','containsNull':true}"
      })
  void anUnknownTypeBlocksOnlyReadingAndRewritingItsColumn(String type) throws IOException {
    try (Table table = table("", ID, column("v", type, ""))) {
      table.append(rows("id long", 1L, 2L));
      table.write().mergeSchema().append(rows("id long, z int", 3L, 4));
      assertThat(commit(2)).contains(column("v", type, ""));
      assertThat(lines(table.latest().scan().select("id").rows())).containsExactly("1", "2", "3");
      assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> lines(table))
          .hasMessageContaining("column v");
      assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> table.delete(Filter.eq("id", 1)));
      assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> table.write().compact());
      assertThat(table.delete(Filter.eq("id", 3)).rowsRemoved()).isEqualTo(1);
      Maintenance.of(table).maintain();
    }
    assertThat(Recovery.at(folder.toString(), TableOptions.defaults()).check(Depth.CONTENT).isOk())
        .isTrue();
  }

  @Test
  void aVoidColumnTakesATypeWhenTheSchemaIsMerged() throws IOException {
    try (Table table = table("", ID, column("v", "'void'", ""))) {
      table.append(rows("id long", 1L));
      table.write().mergeSchema().append(rows("id long, v string", 2L, "x"));
      assertThat(lines(table)).containsExactly("1,null", "2,x");
    }
  }

  @Test
  void intervalsAreColumnsAndPartitionsWithoutBounds() throws IOException {
    String columns =
        "m interval year to month, d interval day to second, pm interval month, pd interval hour to minute";
    Period months = Period.ofMonths(-18);
    Duration time = Duration.parse("-PT36H0.000001S");
    try (Table table = Table.create(folder.toString(), define(columns).partitionedBy("pm", "pd"))) {
      table.append(rows(columns, months, time, months, time));
      assertThat(lines(table)).containsExactly("P-1Y-6M,PT-36H-0.000001S,P-1Y-6M,PT-36H-0.000001S");
      assertThat(commit(1))
          .contains(
              "INTERVAL '-1-6' YEAR TO MONTH",
              "INTERVAL '-1 12:00:00.000001' DAY TO SECOND",
              "'minValues':{}");
      assertFails(
          ErrorCode.INVALID_INPUT, () -> table.append(rows("m interval month", Period.ofDays(1))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "metadata"})
  void aCompactionThatOnlyJoinsItsCommitsIsNotBelieved(String repeated) throws IOException {
    RawLog log = log().bornWith(2);
    log.commit(
        2,
        RawLog.info(2000),
        repeated.equals("files")
            ? RawLog.remove("1.parquet")
            : RawLog.metadata(RawLog.ENABLED + ",'owner':'me'"),
        RawLog.add("2.parquet"));
    log.commit(3, RawLog.info(3000));
    StringBuilder newestFirst = new StringBuilder();
    for (int version = 2; version >= 0; version--) {
      newestFirst.append(Files.readString(log.commitFile(version)));
    }
    Files.writeString(
        log.logFile(LogNames.prefix(0) + "." + LogNames.prefix(2) + ".compacted.json"),
        newestFirst);

    try (Table table = log.open()) {
      assertThat(files(table)).hasSize(repeated.equals("files") ? 1 : 2);
      assertThat(table.latest().properties().containsKey("owner"))
          .isEqualTo(repeated.equals("metadata"));
    }
  }

  @Test
  void decimalBoundsAtTheEndsOf64BitsHideNoRow() throws IOException {
    BigDecimal large = BigDecimal.TEN.pow(19);
    try (Table table = table("", column("d", "'decimal(38,0)'", ""))) {
      table.append(rows("d decimal(38,0)", large, large.negate()));
    }
    Path commit = log().commitFile(1);
    Files.writeString(
        commit,
        Files.readString(commit)
            .replace(large.negate().toString(), "" + Long.MIN_VALUE)
            .replace(large.toString(), "" + Long.MAX_VALUE));
    try (Table table = log().open()) {
      assertThat(lines(table.latest().scan().where(Filter.eq("d", large)).rows())).hasSize(1);
      assertThat(table.delete(Filter.eq("d", large.negate())).rowsRemoved()).isEqualTo(1);
    }
  }

  @Test
  void aDoubleQuotedWordInAConstraintIsTheColumnThatItNamesExactly() throws IOException {
    String member =
        column("at", "{'type':'struct','fields':[" + column("Zip", "'integer'", "") + "]}", "");
    String properties =
        "'delta.constraints.named':'\\'userName\\' <> \\'USERNAME\\'','delta.constraints.zip':'\\'at\\'.\\'Zip\\' IS NULL'";
    try (Table table = table(properties, column("userName", "'string'", ""), member)) {
      table.append(rows("userName string", "b"));
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("userName string", "USERNAME")))
          .hasMessageContaining("named");
      assertThat(
              table.latest().scan().where(Filter.parse("userName = \"userName\"")).rows().toList())
          .isEmpty();
    }
  }

  @Test
  void aTableIdThatChangesInsideOneLogIsStillOneTable() throws IOException {
    try (Table table = table("", ID)) {
      table.append(rows("id long", 1L));
    }
    log().commit(2, RawLog.info(), header("", ID).replace("'id':'t'", "'id':'u'"));
    try (Table table = log().open()) {
      Snapshot first = table.atVersion(1);
      assertThat(table.latest().tableId()).isEqualTo("u");
      assertThat(Changes.of(table).fromVersion(0).rows().toList()).hasSize(1);
      Maintenance.of(table).pin("first", first);
      table.delete(Filter.all());
      table.write().restore(first);
      assertThat(lines(table)).containsExactly("1");
    }
  }

  @Test
  void commitsThatACoordinatorMayHoldAreNeverPassedOver(@TempDir Path replica) throws IOException {
    log()
        .commit(
            0,
            RawLog.info(0),
            RawLog.STAMPED.replace("['", "['coordinatedCommits-preview','"),
            RawLog.metadata(
                RawLog.ENABLED
                    + ",'delta.coordinatedCommits.commitCoordinator-preview':'dynamodb'"))
        .commit(1, RawLog.info(1));
    Replication replication = Replication.between(folder.toString(), replica.toString());
    for (int run = 0; run < 2; run++) {
      assertThat(replication.copy().warnings())
          .extracting(Finding::code)
          .containsExactly(FindingCode.COMMITS_UNSEEN);
    }
    assertThat(replication.verify(Depth.SIZE).isOk()).isFalse();
  }

  @Test
  void identityColumnsCountOnAndTwoWritersNeverShareANumber() throws IOException {
    String identity =
        column(
            "n",
            "'long'",
            "'delta.identity.start':10,'delta.identity.step':-3,'delta.identity.highWaterMark':5,'delta.identity.allowExplicitInsert':false");
    StoreSpy spy = new StoreSpy();
    try (Table rival = table("", ID, identity);
        Table table = log().open(TableOptions.defaults().withStores(spy))) {
      table.append(rows("id long", 1L, 2L));
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("id long, n long", 9L, 9L)))
          .hasMessageContaining("ALWAYS");
      spy.once(
          "createIfAbsent",
          LogNames.commitPath(2),
          call -> {
            rival.append(rows("id long", 3L));
            return call.run();
          });
      assertFails(ErrorCode.CONFLICT, () -> table.append(rows("id long", 4L)));
      table.overwrite(rows("id long", 5L));
      assertThat(lines(table.atVersion(2).scan().rows())).containsExactly("1,4", "2,1", "3,-2");
      assertThat(lines(table)).containsExactly("5,-5");
    }
  }

  @Test
  void anIdentityColumnThatRunsOutIsRefused() throws IOException {
    try (Table table =
        table(
            "",
            ID,
            column(
                "n",
                "'long'",
                "'delta.identity.start':" + Long.MAX_VALUE + ",'delta.identity.step':1"))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("id long", 1L, 2L)))
          .hasMessageContaining("run out");
    }
  }

  @ParameterizedTest
  @CsvSource({"'', has no row ids", "0, shares row ids", "9, beyond the high water mark"})
  void checkFindsRowIdsThatAreMissingOrNotUnique(String base, String fault) throws IOException {
    try (Table table =
        Table.create(
            folder.toString(), define("id long").withProperty("delta.enableRowTracking", "true"))) {
      table.append(rows("id long", 1L));
      table.append(rows("id long", 2L));
    }
    Recovery recovery = Recovery.at(folder.toString(), TableOptions.defaults());
    assertThat(recovery.check(Depth.LOG).findings()).isEmpty();
    Path commit = log().commitFile(2);
    Files.writeString(
        commit,
        Files.readString(commit)
            .replace("\"baseRowId\":1,", base.isEmpty() ? "" : "\"baseRowId\":" + base + ","));

    assertThat(recovery.check(Depth.LOG).findings())
        .filteredOn(finding -> finding.code() == FindingCode.ROW_IDS_BAD)
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains(fault);
  }
}
