package dev.tidelog.recovery;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How some work ended for one table of a warehouse: with a value, or with a failure. */
public final class TableResult<T> {
  private final String table;
  private final @Nullable T value;
  private final @Nullable Throwable failure;

  private TableResult(String table, @Nullable T value, @Nullable Throwable failure) {
    this.table = table;
    this.value = value;
    this.failure = failure;
  }

  /** Runs work, and keeps its value or its failure. */
  public static <T> TableResult<T> of(String table, Supplier<T> work) {
    try {
      return new TableResult<>(table, Objects.requireNonNull(work.get()), null);
    } catch (RuntimeException | OutOfMemoryError failure) {
      return new TableResult<>(table, null, failure);
    }
  }

  /** Returns the result of a table for which the work failed, or was not begun. */
  public static <T> TableResult<T> failed(String table, Throwable failure) {
    return new TableResult<>(table, null, failure);
  }

  /**
   * Returns the table's path below the warehouse, or {@code "."} if the folder is itself a table.
   */
  public String table() {
    return table;
  }

  /** Returns what the work gave, or empty if it failed. */
  public Optional<T> value() {
    return Optional.ofNullable(value);
  }

  /** Returns what the work threw. For a refusal that is a {@code TidelogException}. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** Returns what the work gave, or throws what it threw. */
  public T orElseThrow() {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(failure);
    }
    return Objects.requireNonNull(value);
  }

  /** Returns the result with its value changed, or else with the same failure. */
  public <R> TableResult<R> map(Function<T, R> change) {
    T known = value;
    return known == null
        ? new TableResult<>(table, null, failure)
        : of(table, () -> change.apply(known));
  }

  @Override
  public String toString() {
    return table + ": " + (failure != null ? failure : value);
  }
}
