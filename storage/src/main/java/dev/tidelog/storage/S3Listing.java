package dev.tidelog.storage;

import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The children of an S3 prefix in order of name. S3 sorts the folder {@code a} as {@code a/}, which
 * is after {@code a.json}, so a name waits until no later page can hold a folder that precedes it.
 */
final class S3Listing extends PagedListing {
  private static final int PAGE_SIZE = 1_000;

  private final S3Requests requests;
  private final String prefix;
  private final String folder;
  private final String after;
  private final Queue<Entry> waiting = new PriorityQueue<>(Comparator.comparing(Entry::path));
  private @Nullable String continuation;
  private String lastKey = "";

  S3Listing(S3Requests requests, String prefix, String folder, String after) {
    this.requests = requests;
    this.prefix = prefix;
    this.folder = folder;
    this.after = after;
  }

  @Override
  boolean fetch(Queue<Entry> ready) throws IOException {
    String start = after.isEmpty() || continuation != null ? null : prefix + after;
    ListObjectsV2Response page = requests.list(prefix, start, continuation, PAGE_SIZE);
    for (S3Object object : page.contents()) {
      add(object.key(), Entry.Kind.FILE, object.size(), object.lastModified());
    }
    for (CommonPrefix child : page.commonPrefixes()) {
      add(child.prefix(), Entry.Kind.FOLDER, 0, Instant.EPOCH);
    }
    continuation = S3Requests.continuationOf(page);
    boolean more = continuation != null;
    String settled = firstPossibleFolder();
    while (!waiting.isEmpty() && (!more || waiting.element().name().compareTo(settled) < 0)) {
      ready.add(waiting.remove());
    }
    return more;
  }

  private void add(String key, Entry.Kind kind, long size, Instant modified) {
    String rest = key.substring(prefix.length());
    if (rest.compareTo(lastKey) > 0) {
      lastKey = rest;
    }
    String name = rest.endsWith("/") ? rest.substring(0, rest.length() - 1) : rest;
    // A folder's marker has an empty name, and no path can name a key such as "a/../b".
    if (name.compareTo(after) > 0 && !name.equals(".") && !name.equals("..")) {
      waiting.add(new Entry(Locations.child(folder, name), kind, size, modified));
    }
  }

  /** Returns the least name that a later page can hold. */
  private String firstPossibleFolder() {
    for (int i = 1; i < lastKey.length(); i++) {
      if (lastKey.charAt(i) < '/') {
        return lastKey.substring(0, i);
      }
    }
    return lastKey;
  }
}
