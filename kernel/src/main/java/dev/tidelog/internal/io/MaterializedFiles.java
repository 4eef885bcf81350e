package dev.tidelog.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The copies that a replica keeps of files which its log names elsewhere, as a shallow clone's
 * does. Its commits must stay the source's byte for byte, so a copy's place follows from the file's
 * path alone.
 */
public final class MaterializedFiles {
  /** Says that the table may have such copies, and that every later copy to it makes them too. */
  public static final RecordFile RECORD = RecordFile.named("materialized.json", 4096);

  private static final int HASH_DIGITS = 16;

  private final TableRoot root;
  private volatile @Nullable Boolean isOn;

  private MaterializedFiles(TableRoot root) {
    this.root = root;
  }

  public static MaterializedFiles of(TableRoot root) {
    return root.part(MaterializedFiles.class, MaterializedFiles::new);
  }

  /**
   * Returns where the copy of a file outside the table belongs. It keeps the file's name, by which
   * {@code Reachability} spares it, and which a deletion vector's file must have.
   */
  public static String placeOf(String outsidePath) {
    int name = outsidePath.lastIndexOf('/');
    return "external-"
        + Sha256.of(outsidePath.substring(0, name).getBytes(UTF_8)).substring(0, HASH_DIGITS)
        + outsidePath.substring(name);
  }

  /** Tells whether the table has the record. The store is asked once for each handle. */
  public boolean isOn() {
    Boolean known = isOn;
    if (known == null) {
      known = RECORD.existsIn(root);
      isOn = known;
    }
    return known;
  }

  public void turnOn() {
    RECORD.write(root, RecordFile.blank());
    isOn = true;
  }

  /** Returns the place of a file's copy, if the file is outside the table and the copy is there. */
  public Optional<String> copyOf(String plainPath) {
    return LogPaths.isOutside(plainPath) && isOn()
        ? Optional.of(placeOf(plainPath)).filter(place -> root.sizeOf(place) >= 0)
        : Optional.empty();
  }

  /** Tells whether the table can read a file only where it lies outside. */
  public boolean lacks(String plainPath) {
    return LogPaths.isOutside(plainPath) && copyOf(plainPath).isEmpty();
  }
}
