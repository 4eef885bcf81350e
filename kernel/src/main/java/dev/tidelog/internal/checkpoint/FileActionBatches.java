package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.RowGroupReader;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The file actions of one row group. The adds' partition values are read first, and the other
 * columns only around the rows that the partition filter keeps.
 */
final class FileActionBatches implements Iterator<List<FileAction>> {
  private static final String PARTITION_VALUES = "partitionValues";

  private final RowGroupReader leading;
  private final Supplier<RowGroupReader> opening;
  private final boolean hasRemoves;
  private final Partitions partitions;
  private final FileActionDecoder decoder;
  private @Nullable RowGroupReader rest;
  private long passed;

  private FileActionBatches(
      ParquetReader file, int group, Field add, Field remove, FileProjection projection) {
    Schema first = Schema.of(with(add, member -> member.name().equals(PARTITION_VALUES)));
    Schema others =
        Schema.of(
            with(
                add,
                member ->
                    !member.name().equals(PARTITION_VALUES)
                        && file.mayHaveValues(group, add.name(), member.name())),
            remove);
    this.leading = file.project(first, ColumnMapping.NONE).read(group);
    this.opening = () -> file.project(others, ColumnMapping.NONE).read(group).reusingPages();
    this.hasRemoves = remove.type() != PrimitiveType.VOID;
    this.partitions = new Partitions(projection.partitions());
    this.decoder = new FileActionDecoder(file.errors(), partitions);
  }

  /** Reads {@link FileActionDecoder#columns}, or as many of them as the row group has. */
  static Iterator<List<FileAction>> of(
      ParquetReader file, int group, Schema columns, FileProjection projection) {
    Schema present = keeping(columns, action -> file.mayHaveValues(group, action.name()));
    return isAllVoid(present)
        ? Collections.emptyIterator()
        : new FileActionBatches(file, group, present.field(0), present.field(1), projection);
  }

  private static Field with(Field action, Predicate<Field> wanted) {
    Schema members = action.type() instanceof Schema all ? keeping(all, wanted) : Schema.of();
    return action.withType(isAllVoid(members) ? PrimitiveType.VOID : members);
  }

  /** The other fields become void, so that they are not read and every position stays. */
  static Schema keeping(Schema struct, Predicate<Field> wanted) {
    return new Schema(
        struct.fields().stream()
            .map(field -> wanted.test(field) ? field : field.withType(PrimitiveType.VOID))
            .toList());
  }

  private static boolean isAllVoid(Schema struct) {
    return struct.fields().stream().allMatch(field -> field.type() == PrimitiveType.VOID);
  }

  @Override
  public boolean hasNext() {
    return leading.hasNext();
  }

  @Override
  public List<FileAction> next() {
    ColumnBatch batch = leading.next();
    Partitions.Entry[] ofAdds =
        partitions.all(
            Vector.of(batch, 0).member(FileActionDecoder.PARTITION_VALUES), batch.size());
    int from = 0;
    int to = ofAdds.length;
    while (!hasRemoves && from < to && !ofAdds[from].wanted()) {
      from++;
    }
    while (!hasRemoves && from < to && !ofAdds[to - 1].wanted()) {
      to--;
    }
    passed += from;
    List<FileAction> actions = new ArrayList<>(to - from);
    while (from < to) {
      rest = rest != null ? rest : opening.get();
      rest.skip(passed);
      passed = 0;
      ColumnBatch rows = rest.next(to - from);
      decoder.decode(rows, ofAdds, from, actions);
      from += rows.size();
    }
    passed += ofAdds.length - to;
    return actions;
  }
}
