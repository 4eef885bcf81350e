package dev.tidelog.flink;

import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.TableDefinition;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;

/**
 * What a sink's operators share.
 *
 * @param key empty for an append
 * @param partitioning and {@code properties} serve only to create the table
 */
record SinkSettings(
    TableAddress address,
    RowType rowType,
    List<String> key,
    List<String> partitioning,
    Map<String, String> properties,
    boolean resumesAnyway)
    implements Serializable {
  /**
   * Opens the table. A job that goes on from a checkpoint never creates it, or its earlier rows
   * would be missing.
   */
  Table open(boolean restored) {
    try {
      return address.open();
    } catch (TidelogException failure) {
      if (restored || failure.code() != ErrorCode.NOT_A_TABLE) {
        throw failure;
      }
      return Table.openOrCreate(
          address.location(),
          TableDefinition.of(FlinkTypes.toDelta(rowType))
              .partitionedBy(partitioning)
              .withProperties(properties),
          address.options());
    }
  }
}
