package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.expression.Refusals;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of one operation.
 *
 * @param approval fails if a layer above this one objects to new metadata; it gets the old, if any,
 *     and the new
 */
public record WriteSettings(
    @Nullable AppTransaction application,
    boolean mergesSchema,
    boolean preview,
    long fileSize,
    BiConsumer<@Nullable Metadata, Metadata> approval) {
  public static final long DEFAULT_FILE_SIZE = 128 << 20;

  public static WriteSettings of(BiConsumer<@Nullable Metadata, Metadata> approval) {
    return new WriteSettings(null, false, false, DEFAULT_FILE_SIZE, approval);
  }

  public WriteSettings withApplication(AppTransaction transaction) {

    return new WriteSettings(transaction, mergesSchema, preview, fileSize, approval);
  }

  public WriteSettings merging() {
    return new WriteSettings(application, true, preview, fileSize, approval);
  }

  public WriteSettings previewing() {
    return new WriteSettings(application, mergesSchema, true, fileSize, approval);
  }

  public WriteSettings withFileSize(long bytes) {
    if (bytes < 1) {
      throw Refusals.invalid("The target file size is %s. Give a positive number of bytes.", bytes);
    }
    return new WriteSettings(application, mergesSchema, preview, bytes, approval);
  }
}
