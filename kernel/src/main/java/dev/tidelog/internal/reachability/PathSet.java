package dev.tidelog.internal.reachability;

import java.text.Normalizer;
import java.util.Locale;

/**
 * A set of paths in 8 bytes a slot. It may take a path for one that it holds, but never misses one,
 * so it serves only to spare files. Spellings that some file systems take for one name are one.
 */
public final class PathSet {
  private long[] slots = new long[16];
  private int size;

  public void add(String path) {
    long print = of(path);
    int slot = find(slots, print);
    if (slots[slot] == 0) {
      slots[slot] = print;
      if (++size > slots.length / 4 * 3) {
        grow();
      }
    }
  }

  public boolean contains(String path) {
    return size > 0 && slots[find(slots, of(path))] != 0;
  }

  private void grow() {
    long[] larger = new long[slots.length * 2];
    for (long print : slots) {
      if (print != 0) {
        larger[find(larger, print)] = print;
      }
    }
    slots = larger;
  }

  private static int find(long[] slots, long print) {
    int slot = (int) (print >>> 32) & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != print) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private static long of(String path) {
    String folded = Normalizer.normalize(path, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    long hash = folded.length();
    for (int i = 0; i < folded.length(); i++) {
      hash = (hash ^ folded.charAt(i)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash == 0 ? 1 : hash;
  }
}
