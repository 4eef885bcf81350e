package dev.tidelog.simulation;

import java.util.Arrays;
import java.util.Set;

/** The true content of a data file, with the ids of its rows. Two are equal only if identical. */
final class RowFile {
  final byte[] bytes;
  final Set<Long> rows;

  /** Whether damage has ever hit a copy of it, at either site. */
  boolean wasDamaged;

  RowFile(byte[] bytes, Set<Long> rows) {
    this.bytes = bytes;
    this.rows = rows;
  }

  boolean isIntactAt(Volume volume, String path) {
    return volume.file(path).filter(file -> Arrays.equals(file.bytes, bytes)).isPresent();
  }
}
