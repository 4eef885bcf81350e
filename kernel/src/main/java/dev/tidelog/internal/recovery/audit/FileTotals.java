package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.recovery.Fingerprints;
import java.net.URI;
import java.util.Objects;

/**
 * The live files of a version, summed up so that two sets can be compared without either at hand.
 *
 * @param print the sum of the files' fingerprints
 */
record FileTotals(long count, long bytes, long print) {
  static final FileTotals NONE = new FileTotals(0, 0, 0);

  /** Paths are resolved as if no table were there, so that a copy elsewhere has the same prints. */
  private static final LogPaths NOWHERE = new LogPaths(URI.create("tidelog://nowhere/table/"));

  /** Returns the fingerprint of what decides a file's rows. Writers may respell its statistics. */
  static long printOf(AddFile add) {
    String path = add.path().startsWith("/") ? "file:" + add.path() : add.path();
    DeletionVector vector = add.deletionVector();
    long print = Fingerprints.mix(Fingerprints.of(NOWHERE.plain(path)), add.size());
    print = Fingerprints.mix(print, Fingerprints.of(add.partitionValues()));
    print = Fingerprints.mix(print, Objects.requireNonNullElse(add.baseRowId(), -1L));
    return vector == null
        ? print
        : Fingerprints.mix(
            Fingerprints.mix(print, Fingerprints.of(vector.uniqueId())),
            vector.cardinality() * 31 + vector.sizeInBytes());
  }

  FileTotals plus(long size, long filePrint) {
    return new FileTotals(count + 1, bytes + size, print + filePrint);
  }

  FileTotals minus(long size, long filePrint) {
    return new FileTotals(count - 1, bytes - size, print - filePrint);
  }
}
