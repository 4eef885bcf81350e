package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;

/**
 * Files that hold rows for which there is no room in memory. They lie among the data files, so that
 * a vacuum finds them after a crash.
 */
public final class SpillFiles {
  /** How the name of each one starts. Its columns have their logical names. */
  public static final String PREFIX = "spill-";

  private SpillFiles() {}

  static OutputFile create(StagedFiles staged, Schema rows, Codec codec) {
    return new OutputFile(
        staged, PREFIX + staged.root().environment().newId() + ".parquet", plain(rows), codec);
  }

  static ColumnBatches read(StagedFiles staged, AddFile spill, Schema rows) {
    return reader(staged, rows).read(spill, plain(rows));
  }

  static OpenFile open(StagedFiles staged, AddFile spill, Schema rows) {
    return reader(staged, rows).open(spill, plain(rows));
  }

  /** Returns the columns as a spill file gives them back. */
  static Schema plain(Schema rows) {
    return SchemaFields.mapFields(rows, field -> Field.of(field.name(), field.type()));
  }

  private static DataFileReader reader(StagedFiles staged, Schema rows) {
    return new DataFileReader(
        staged.root(), Protocol.BASE, Metadata.of("", plain(rows), List.of(), Map.of(), 0));
  }
}
