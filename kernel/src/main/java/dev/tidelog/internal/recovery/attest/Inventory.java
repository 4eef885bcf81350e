package dev.tidelog.internal.recovery.attest;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is attested of one table. Its lines are plain ASCII, so that their digest needs no canonical
 * JSON.
 *
 * @param logRetention how long cleanup had to keep a commit
 * @param state the digest of what {@code version} consists of, by which a forged checkpoint shows
 */
public record Inventory(
    String tableId,
    long version,
    Duration logRetention,
    String state,
    List<Commit> commits,
    List<LiveFile> files) {
  private static final String NO_TIME = "-";

  /**
   * A commit file.
   *
   * @param millis the time by which its version is found, if it has one
   * @param ownMillis its file's time, where that had to be raised past the previous version's, and
   *     else {@code millis}
   */
  public record Commit(long version, String sha256, OptionalLong millis, OptionalLong ownMillis) {
    String line() {
      return "commit "
          + version
          + " "
          + sha256
          + " "
          + text(millis)
          + (ownMillis.equals(millis) ? "" : " " + text(ownMillis));
    }
  }

  /**
   * A data or deletion vector file.
   *
   * @param path as the log spells it, so that it names the same file in a copy
   */
  public record LiveFile(String path, long size, String sha256) {
    String line() {
      return "file " + path + " " + size + " " + sha256;
    }
  }

  public Stream<String> lines() {
    Stream<String> head =
        Stream.of(
            "id " + Words.escape(tableId),
            "version " + version,
            "logRetention " + logRetention.toMillis(),
            "state " + state);
    return Stream.concat(
        head,
        Stream.concat(commits.stream().map(Commit::line), files.stream().map(LiveFile::line)));
  }

  public String digest() {
    return Words.digest(lines());
  }

  /**
   * Reads lines whose digest has been verified. A fault in them is an {@link
   * IllegalArgumentException}.
   */
  static Inventory parse(List<String> lines) {
    Map<String, String> head = new HashMap<>();
    List<Commit> commits = new ArrayList<>();
    List<LiveFile> files = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      switch (words[0] + "/" + words.length) {
        case "id/2", "version/2", "logRetention/2", "state/2" -> head.put(words[0], words[1]);
        case "commit/4", "commit/5" ->
            commits.add(
                new Commit(
                    Long.parseUnsignedLong(words[1]),
                    words[2],
                    time(words[3]),
                    time(words[words.length - 1])));
        case "file/4" -> files.add(new LiveFile(words[1], Long.parseLong(words[2]), words[3]));
        default -> throw new IllegalArgumentException("an inventory has a line of an unknown kind");
      }
    }
    UnaryOperator<String> value =
        key ->
            Optional.ofNullable(head.get(key))
                .orElseThrow(() -> new IllegalArgumentException("an inventory lacks its " + key));
    return new Inventory(
        LogPaths.decode(value.apply("id")),
        Long.parseLong(value.apply("version")),
        Duration.ofMillis(Long.parseLong(value.apply("logRetention"))),
        value.apply("state"),
        commits,
        files);
  }

  /**
   * Returns the digest of a version's schema, properties and files, whichever log files it was
   * rebuilt from.
   */
  static String stateOf(LogState state) {
    Metadata table = state.metadata();
    List<String> lines = new ArrayList<>();
    lines.add("schema " + Words.escape(table.schemaString().json()));
    table.partitionColumns().forEach(column -> lines.add("partition " + Words.escape(column)));
    pairs(table.configuration()).forEach(pair -> lines.add("property " + pair));
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      files.forEach(
          file -> {
            DeletionVector vector = file.deletionVector();
            lines.add(
                "add "
                    + Words.escapePath(file.path())
                    + " "
                    + (vector == null ? "-" : Words.escape(vector.uniqueId()))
                    + pairs(file.partitionValues())
                        .map(pair -> " " + pair)
                        .collect(Collectors.joining()));
          });
    }
    return Words.digest(lines.stream().sorted());
  }

  private static Stream<String> pairs(Map<String, ? extends @Nullable String> map) {
    List<String> pairs = new ArrayList<>();
    map.forEach(
        (key, value) -> {
          if (value != null && !value.isEmpty()) {
            pairs.add(Words.escape(key) + " " + Words.escape(value));
          }
        });
    return pairs.stream().sorted();
  }

  private static String text(OptionalLong millis) {
    return millis.isPresent() ? Long.toString(millis.getAsLong()) : NO_TIME;
  }

  private static OptionalLong time(String text) {
    return text.equals(NO_TIME) ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text));
  }
}
