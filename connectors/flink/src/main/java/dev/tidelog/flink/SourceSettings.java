package dev.tidelog.flink;

import dev.tidelog.Scan;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.filter.Filter;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a source reads.
 *
 * @param columns the table's columns that are read, as the job declares them
 * @param marks the fields that follow the columns
 * @param version and {@code time} are both null for the latest version
 * @param following null for a bounded source
 */
record SourceSettings(
    TableAddress address,
    RowType columns,
    List<Mark> marks,
    Filter filter,
    @Nullable Long version,
    @Nullable Instant time,
    long splitSize,
    @Nullable Following following)
    implements Serializable {
  /**
   * How a continuous source goes on.
   *
   * @param since null to start with the snapshot
   */
  record Following(
      boolean appendsOnly,
      @Nullable Instant since,
      Duration pause,
      @Nullable String hold,
      Duration holdFor)
      implements Serializable {
    TableFollower held(TableFollower follower) {
      return hold == null ? follower : follower.holding(hold, holdFor);
    }
  }

  /** What a row can tell of its commit. */
  enum Mark {
    COMMIT_VERSION(new BigIntType(false)),
    COMMIT_TIME(new LocalZonedTimestampType(false, 3));

    @SuppressWarnings("ImmutableEnumChecker") // Flink's types never change.
    final LogicalType type;

    Mark(LogicalType type) {
      this.type = type;
    }

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Snapshot snapshot(Table table) {
    return version != null
        ? table.atVersion(version)
        : time != null ? table.asOf(time) : table.latest();
  }

  boolean startsWithSnapshot() {
    return following == null || following.since() == null;
  }

  /** Returns the scan, once it has checked the declared types against the table's. */
  Scan scan(Snapshot snapshot) {
    Scan scan =
        snapshot
            .scan()
            .select(columns.getFieldNames().stream().map(FlinkTypes::quote).toList())
            .where(filter);
    var unused = ToFlink.rows(scan.schema(), columns, 0);
    return scan;
  }

  RowType rowType() {
    return new RowType(
        false,
        Stream.concat(
                columns.getFields().stream(),
                marks.stream().map(mark -> new RowType.RowField("_" + mark.key(), mark.type)))
            .toList());
  }

  /** Fills in the fields that follow the columns. */
  GenericRowData marked(GenericRowData row, long commit, long millis) {
    for (int i = 0; i < marks.size(); i++) {
      row.setField(
          columns.getFieldCount() + i,
          marks.get(i) == Mark.COMMIT_VERSION
              ? (Object) commit
              : TimestampData.fromEpochMillis(millis));
    }
    return row;
  }
}
