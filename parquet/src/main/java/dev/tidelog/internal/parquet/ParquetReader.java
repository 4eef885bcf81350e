package dev.tidelog.internal.parquet;

import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open Parquet file. Any number of threads can read its row groups at once. */
public final class ParquetReader implements AutoCloseable {
  private final RangeReader source;
  private final Footer footer;
  private final FileErrors errors;

  private ParquetReader(RangeReader source, Footer footer, FileErrors errors) {
    this.source = source;
    this.footer = footer;
    this.errors = errors;
  }

  /** Reads the footer. It takes {@code source} over, and closes it if this fails. */
  public static ParquetReader open(RangeReader source, long size, FileErrors errors) {
    try {
      return errors.guard(
          () -> {
            RangeReader cached = new TailCache(source, size);
            return new ParquetReader(cached, Footer.read(cached, size), errors);
          });
    } catch (RuntimeException failure) {
      try {
        source.close();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  /** Returns the Delta types of the file's own columns. */
  public Schema schema() {
    return errors.guard(
        () -> ArrowDurations.mark(SchemaInference.struct(footer.root()), footer.properties()));
  }

  /** Returns the Delta types of one group of columns, or none if there is no such group. */
  public Schema schemaOf(String... path) {
    ParquetNode node = find(path);
    return node == null ? Schema.of() : errors.guard(() -> SchemaInference.struct(node));
  }

  /** Describes a column that is stored in a form which Delta lacks, if there is one. */
  public Optional<String> columnNeedingRewrite() {
    return errors.guard(() -> SchemaInference.needingRewrite(footer.root()));
  }

  /** Tells whether the writer knew no type for a top-level column, since it had only nulls. */
  public boolean isUntyped(String column) {
    ParquetNode node = find(column);
    return node != null
        && node.isLeaf()
        && StoredType.of(node).kind() == StoredType.Kind.ALWAYS_NULL;
  }

  public int groups() {
    return footer.groups();
  }

  public long rowCount() {
    return footer.firstRow(groups());
  }

  /** Returns the index in the file of a row group's first row. */
  public long firstRow(int group) {
    return footer.firstRow(group);
  }

  /** Returns one of the writer's notes in the footer. */
  public @Nullable String property(String key) {
    return footer.properties().get(key);
  }

  /** Plans the reading of some columns. Those that the file lacks will be null. */
  public Projection project(Schema wanted, ColumnMapping mapping) {
    return errors.guard(() -> new Projection(this, wanted, mapping));
  }

  /** Tells whether the footer leaves it possible that a row group has a value under a path. */
  public boolean mayHaveValues(int group, String... path) {
    ParquetNode node = find(path);
    return node != null && errors.guard(() -> FooterStatistics.mayHaveValues(footer, group, node));
  }

  /**
   * Tells whether the footer shows that two leaves of a top-level struct are null equally often.
   */
  public boolean haveSameNulls(int group, String struct, String first, String second) {
    ParquetNode one = find(struct, first);
    ParquetNode other = find(struct, second);
    return one != null
        && other != null
        && one.isLeaf()
        && other.isLeaf()
        && errors.guard(() -> FooterStatistics.haveSameNulls(footer, group, one, other));
  }

  /**
   * Tells whether the footer shows that a map in a top-level struct has null values although its
   * schema forbids them. Such a map cannot be read.
   */
  public boolean hasForbiddenNulls(int group, String struct, String map) {
    ParquetNode node = find(struct, map);
    return node != null
        && node.isMap()
        && errors.guard(
            () -> FooterStatistics.hasForbiddenNulls(footer, group, node.children().get(0)));
  }

  /** Tells whether the file has a top-level column of this name with others beneath it. */
  public boolean hasGroup(String name) {
    ParquetNode node = find(name);
    return node != null && !node.isLeaf();
  }

  private @Nullable ParquetNode find(String... path) {
    ParquetNode node = footer.root();
    for (int i = 0; node != null && i < path.length; i++) {
      node = node.childInAnyCase(path[i]);
    }
    return node;
  }

  public FileErrors errors() {
    return errors;
  }

  RangeReader source() {
    return source;
  }

  Footer footer() {
    return footer;
  }

  @Override
  public void close() {
    errors.guard(
        () -> {
          source.close();
          return true;
        });
  }
}
