package dev.tidelog.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.CommitLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Compares two copies of a commit by their actions, however those are spaced, spelled or ordered.
 */
public final class CommitContent {
  private CommitContent() {}

  /** Tells whether two commits of one version hold the same actions. A torn one equals no other. */
  public static boolean isSame(
      TableRoot one, CommitFacts ours, TableRoot other, CommitFacts theirs) {
    if (ours.sha256().equals(theirs.sha256())) {
      return true;
    }
    Optional<BigInteger> digest = digest(one, ours.version());
    return digest.isPresent() && digest.equals(digest(other, theirs.version()));
  }

  /** Sums the hashes of the actions, which needs no memory and ignores their order. */
  private static Optional<BigInteger> digest(TableRoot root, long version) {
    return root.reading(
            CommitLog.of(root).pathOf(version),
            (store, path) -> {
              try (InputStream bytes = store.open(path)) {
                return digest(bytes);
              }
            })
        .flatMap(digest -> digest);
  }

  private static Optional<BigInteger> digest(InputStream bytes) throws IOException {
    try (JsonParser in = Json.FACTORY.createParser(new InputStreamReader(bytes, UTF_8))) {
      BigInteger sum = BigInteger.ZERO;
      while (in.nextToken() != null) {
        sum =
            sum.add(
                new BigInteger(
                    1, Sha256.start().digest(sorted(Json.read(in)).toJson().getBytes(UTF_8))));
      }
      return Optional.of(sum);
    } catch (JsonProcessingException torn) {
      return Optional.empty();
    }
  }

  private static JsonValue sorted(JsonValue value) {
    if (value instanceof JsonObject object) {
      Map<String, JsonValue> members = new TreeMap<>();
      object.members().forEach((name, member) -> members.put(name, sorted(member)));
      return new JsonObject(members);
    }
    return value instanceof JsonValue.Array array
        ? new JsonValue.Array(array.items().stream().map(CommitContent::sorted).toList())
        : value;
  }
}
