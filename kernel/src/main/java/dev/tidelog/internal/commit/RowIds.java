package dev.tidelog.internal.commit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands out fresh row ids for one attempt, above the table's high water mark. */
public final class RowIds {
  private static final String HIGH_WATER_MARK = "rowIdHighWaterMark";

  private final long version;
  private final long before;
  private long highest;

  RowIds(TableRoot root, @Nullable LogState previous, Change change) {
    this.version = previous == null ? 0 : previous.version() + 1;
    this.before = previous == null ? -1 : highWaterMark(previous);
    this.highest =
        change.all(DomainMetadata.class).stream()
            .filter(RowIds::isMark)
            .mapToLong(restored -> highWaterMark(root, restored))
            .reduce(before, Math::max);
  }

  static boolean areAssigned(Protocol protocol, Metadata metadata) {
    return protocol.supports(TableFeature.ROW_TRACKING)
        && !metadata.isEnabled(TableProperties.ROW_TRACKING_SUSPENDED);
  }

  /** Returns the file with row ids. One that is committed again keeps those that it has. */
  AddFile assign(AddFile file) {
    if (file.baseRowId() != null) {
      return file;
    }
    long first = highest + 1;
    highest += file.numRecords().orElseThrow();
    return file.withRowIds(first, version);
  }

  Optional<DomainMetadata> newHighWaterMark() {
    return highest == before
        ? Optional.empty()
        : Optional.of(
            new DomainMetadata(
                DomainMetadata.ROW_TRACKING,
                JsonObject.EMPTY.with(HIGH_WATER_MARK, highest).toJson(),
                false));
  }

  static boolean isMark(DomainMetadata domain) {
    return domain.domain().equals(DomainMetadata.ROW_TRACKING);
  }

  /** Returns the highest id that has been given out, or -1. */
  public static long highWaterMark(LogState state) {
    return highWaterMark(state.root(), state.domains().get(DomainMetadata.ROW_TRACKING));
  }

  private static long highWaterMark(TableRoot root, @Nullable DomainMetadata domain) {
    try {
      Long mark =
          domain == null
              ? Long.valueOf(-1)
              : Json.parseObject(domain.configuration()).number(HIGH_WATER_MARK);
      if (mark == null) {
        throw new IOException("it has no " + HIGH_WATER_MARK);
      }
      return mark;
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.CORRUPT_LOG,
          "The domain "
              + DomainMetadata.ROW_TRACKING
              + " of "
              + root
              + " cannot be read: "
              + Json.reason(e)
              + ". Restore the commit that set it from a healthy copy.",
          e);
    }
  }
}
