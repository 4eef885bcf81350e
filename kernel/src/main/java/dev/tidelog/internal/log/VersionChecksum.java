package dev.tidelog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.util.Collection;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The summary in a version checksum file. It is never a source for the list of files, since a
 * commit may have been fixed by hand after it was written.
 */
public record VersionChecksum(
    long numFiles, long sizeBytes, @Nullable Long inCommitTimestamp, @Nullable String txnId) {
  private static final int MAX_SIZE = 16 << 20;

  /** Up to this many bytes of log, counting the files is as quick as anyone can notice. */
  private static final long SMALL_LOG = 8 << 20;

  private static final int SMALL_TAIL = 200;

  /** Reads a version's file, if there is one. A damaged one fails with {@code CORRUPT_LOG}. */
  public static Optional<VersionChecksum> read(TableRoot root, long version) {
    String path = CommitLog.of(root).checksumPath(version);
    return root.stat(path)
        .filter(entry -> entry.size() <= MAX_SIZE)
        .flatMap(entry -> root.readStart(path, (int) entry.size() + 1))
        .map(
            bytes -> {
              try {
                JsonObject json = Json.parseObject(new String(bytes, UTF_8));
                Long files = json.number("numFiles");
                Long size = json.number("tableSizeBytes");
                if (files == null || size == null) {
                  throw new IOException("it lacks numFiles or tableSizeBytes");
                }
                return new VersionChecksum(
                    files, size, json.number("inCommitTimestampOpt"), json.text("txnId"));
              } catch (IOException e) {
                throw LogErrors.corrupt(
                    root, path, "is not a version checksum (" + Json.reason(e) + ")");
              }
            });
  }

  /** Returns the summary of a state whose files were counted. */
  public static VersionChecksum of(LogState state, long numFiles, long sizeBytes) {
    CommitInfo info = state.commitInfo();
    return new VersionChecksum(
        numFiles,
        sizeBytes,
        state.hasInCommitTimestamps() ? info.inCommitTimestamp() : null,
        info.txnId());
  }

  /** Counts a state's files by replay. */
  public static VersionChecksum count(LogState state) {
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      LongSummaryStatistics sizes = files.mapToLong(AddFile::size).summaryStatistics();
      return of(state, sizes.getCount(), sizes.getSum());
    }
  }

  /** Summarises a state: by replay where that is cheap, else from a file that is for its commit. */
  public static VersionChecksum summarize(LogState state) {
    if (!isCheapToCount(state)) {
      try {
        Optional<VersionChecksum> stored = read(state.root(), state.version());
        if (stored
            .filter(found -> found.equals(of(state, found.numFiles(), found.sizeBytes())))
            .isPresent()) {
          return stored.get();
        }
      } catch (TidelogException e) {
        if (!LogErrors.isDamage(e)) {
          throw e;
        }
        Warnings.warn("The files are counted instead. " + e.getMessage());
      }
    }
    return count(state);
  }

  /** Tells whether a replay of this state reads little. */
  public static boolean isCheapToCount(LogState state) {
    LogSegment segment = state.segment();
    Checkpoint checkpoint = segment.checkpoint();
    if (segment.version() - segment.base() > SMALL_TAIL) {
      return false;
    }
    long bytes = 0;
    if (checkpoint != null) {
      try (CheckpointReader reader = new CheckpointReader(state.root(), checkpoint)) {
        bytes = reader.sizeBytes();
      } catch (TidelogException e) {
        if (!LogErrors.isDamage(e)) {
          throw e;
        }
        return false;
      }
    }
    if (!state.root().isLocal() || state.root().store().listsFromName()) {
      return bytes
              + state.log().list(segment.base() + 1, segment.version()).commits().values().stream()
                  .mapToLong(Entry::size)
                  .sum()
          <= SMALL_LOG;
    }
    for (long version = segment.base() + 1; version <= segment.version(); version++) {
      bytes += state.log().stat(version).map(Entry::size).orElse(0L);
    }
    return bytes <= SMALL_LOG;
  }

  /** Writes a state's file unless it has one, as the protocol forbids replacing it. */
  public boolean write(LogState state) {
    return state.root().createIfAbsent(state.log().checksumPath(state.version()), content(state));
  }

  /** Returns the file's content for a state. */
  public Content content(LogState state) {
    String json =
        Json.text(
            out -> {
              ActionWriter actions = new ActionWriter(out);
              out.writeStartObject();
              if (txnId != null) {
                out.writeStringField("txnId", txnId);
              }
              out.writeNumberField("tableSizeBytes", sizeBytes);
              out.writeNumberField("numFiles", numFiles);
              out.writeNumberField("numMetadata", 1);
              out.writeNumberField("numProtocol", 1);
              if (inCommitTimestamp != null) {
                out.writeNumberField("inCommitTimestampOpt", inCommitTimestamp.longValue());
              }
              // Which transactions have expired depends on the reader's clock, so no list would be
              // right.
              if (!state
                  .metadata()
                  .configuration()
                  .containsKey(TableProperties.TRANSACTION_RETENTION)) {
                array(out, "setTransactions", state.transactions().values());
              }
              array(out, "domainMetadata", state.domains().values());
              out.writeFieldName("metadata");
              actions.write(state.metadata());
              out.writeFieldName("protocol");
              actions.write(state.protocol());
              out.writeEndObject();
            });
    return Content.of((json + "\n").getBytes(UTF_8));
  }

  private static void array(JsonGenerator out, String name, Collection<? extends Action> actions)
      throws IOException {
    out.writeArrayFieldStart(name);
    for (Action action : actions) {
      new ActionWriter(out).write(action);
    }
    out.writeEndArray();
  }
}
