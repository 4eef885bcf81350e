package dev.tidelog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An exact set of strings, packed into a few arrays. With a {@code HashSet}, collecting garbage
 * around a million keys took longer than hashing them. Many threads may read while none adds.
 */
public final class KeySet {
  private static final int PAGE_BITS = 18;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final long MIX = 0x9E3779B97F4A7C15L;

  /** Unknown to whoever wrote the log, who therefore cannot choose keys that collide. */
  private final long seed = System.identityHashCode(this) * MIX;

  private final List<ByteBuffer> pages = new ArrayList<>();

  /** Each slot's hash, which is never 0, and where its key is: a page and an offset in it. */
  private int[] hashes = new int[64];

  private long[] places = new long[64];
  private int size;

  boolean isEmpty() {
    return size == 0;
  }

  public boolean contains(String key) {
    byte[] bytes = key.getBytes(UTF_8);
    return hashes[slot(bytes, hash(bytes))] != 0;
  }

  /** Returns whether the key is new. */
  public boolean add(String key) {
    byte[] bytes = key.getBytes(UTF_8);
    int hash = hash(bytes);
    int slot = slot(bytes, hash);
    if (hashes[slot] != 0) {
      return false;
    }
    hashes[slot] = hash;
    places[slot] = store(bytes);
    if (++size > hashes.length / 8 * 5) {
      grow();
    }
    return true;
  }

  /** Returns a set that can grow while others still read this one. */
  KeySet copy() {
    KeySet copy = new KeySet();
    for (ByteBuffer page : pages) {
      for (int at = 0; at < page.position(); at += Integer.BYTES + page.getInt(at)) {
        copy.add(
            new String(
                page.array(), page.arrayOffset() + at + Integer.BYTES, page.getInt(at), UTF_8));
      }
    }
    return copy;
  }

  /** Returns the slot that holds a key, or the free one where it belongs. */
  private int slot(byte[] key, int hash) {
    int mask = hashes.length - 1;
    int slot = hash & mask;
    while (hashes[slot] != 0 && (hashes[slot] != hash || !holds(places[slot], key))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(long place, byte[] key) {
    ByteBuffer page = pages.get((int) (place >>> PAGE_BITS));
    int at = (int) (place & (PAGE - 1));
    int start = page.arrayOffset() + at + Integer.BYTES;
    return Arrays.equals(page.array(), start, start + page.getInt(at), key, 0, key.length);
  }

  private long store(byte[] key) {
    int length = Integer.BYTES + key.length;
    if (pages.isEmpty() || pages.get(pages.size() - 1).remaining() < length) {
      pages.add(ByteBuffer.allocate(Math.max(length, Math.min(PAGE, 1024 + 64 * size))));
    }
    ByteBuffer page = pages.get(pages.size() - 1);
    long place = (long) (pages.size() - 1) << PAGE_BITS | page.position();
    page.putInt(key.length).put(key);
    return place;
  }

  private void grow() {
    int[] oldHashes = hashes;
    long[] oldPlaces = places;
    hashes = new int[2 * oldHashes.length];
    places = new long[hashes.length];
    int mask = hashes.length - 1;
    for (int old = 0; old < oldHashes.length; old++) {
      if (oldHashes[old] != 0) {
        int slot = oldHashes[old] & mask;
        while (hashes[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        hashes[slot] = oldHashes[old];
        places[slot] = oldPlaces[old];
      }
    }
  }

  private int hash(byte[] key) {
    ByteBuffer words = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    long hash = seed + key.length;
    while (words.hasRemaining()) {
      hash = (hash ^ (words.remaining() >= Long.BYTES ? words.getLong() : words.get())) * MIX;
      hash ^= hash >>> 32;
    }
    return (int) ((hash * MIX) >>> 32) | Integer.MIN_VALUE;
  }
}
