package dev.tidelog.internal.recovery.forks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionParser;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.Content;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The protocol and metadata of the last version before a fork.
 *
 * @param version that version, or -1 if the table could not rebuild it and gave up its whole log
 */
public record ForkBase(long version, List<Action> actions) {
  public static final ForkBase NONE = new ForkBase(-1, List.of());

  /** No data file can have this path. */
  private static final String PATH = TableRoot.RECORDS + "/fork.json";

  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 64 << 20;

  public static ForkBase of(LogState state) {
    return new ForkBase(state.version(), List.of(state.protocol(), state.metadata()));
  }

  /** Returns the record in a fork's folder. One that cannot be read counts as absent. */
  static Optional<ForkBase> read(TableRoot root, SetAsideFolder folder) {
    String path = folder.placeOf(PATH);
    return root.stat(path)
        .flatMap(file -> root.readStart(path, (int) Math.min(MAX_SIZE, file.size())))
        .flatMap(ForkBase::parse);
  }

  public void write(TableRoot root, SetAsideFolder folder) {
    List<String> lines = new String(ActionWriter.toLines(actions), UTF_8).lines().toList();
    JsonObject json =
        JsonObject.EMPTY
            .with("formatVersion", FORMAT)
            .with("version", version)
            .with("actions", JsonValue.ofTexts(lines));
    root.createIfAbsent(folder.placeOf(PATH), Content.of((json.toJson() + "\n").getBytes(UTF_8)));
  }

  private static Optional<ForkBase> parse(byte[] bytes) {
    try {
      JsonObject json = Json.parseObject(new String(bytes, UTF_8));
      Long version = json.number("version");
      if (version == null || !Objects.equals(json.number("formatVersion"), FORMAT)) {
        return Optional.empty();
      }
      byte[] lines = String.join("\n", json.texts("actions")).getBytes(UTF_8);
      return Optional.of(new ForkBase(version, ActionParser.parse(lines, 0, lines.length, null)));
    } catch (IOException damaged) {
      return Optional.empty();
    }
  }
}
