package dev.tidelog.recovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The ways in which one file goes wrong. */
enum Damage {
  DELETED,
  EMPTIED,
  CUT_SHORT,
  LAST_LINE_LOST,
  BIT_FLIPPED,
  ZEROED,
  GROWN,
  OVERWRITTEN_BY_A_NEIGHBOUR;

  /** Damages a file; {@code neighbours} are the table's other files. */
  void apply(Path file, List<Path> neighbours, SplittableRandom random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    FileTime modified = Files.getLastModifiedTime(file);
    switch (this) {
      case DELETED -> Files.delete(file);
      case EMPTIED -> Files.write(file, new byte[0]);
      case CUT_SHORT -> Files.write(file, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
      case LAST_LINE_LOST -> Files.write(file, Arrays.copyOf(bytes, lastLineStart(bytes)));
      case BIT_FLIPPED -> {
        int at = random.nextInt(bytes.length);
        bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        Files.write(file, bytes);
      }
      case ZEROED -> Files.write(file, new byte[bytes.length]);
      case GROWN -> Files.writeString(file, "rubbish", StandardOpenOption.APPEND);
      case OVERWRITTEN_BY_A_NEIGHBOUR -> {
        List<Path> alike =
            neighbours.stream()
                .filter(other -> !other.equals(file) && kind(other).equals(kind(file)))
                .toList();
        Files.write(
            file,
            alike.isEmpty()
                ? new byte[] {'{', '}'}
                : Files.readAllBytes(alike.get(random.nextInt(alike.size()))));
      }
    }
    if (this != DELETED) {
      Files.setLastModifiedTime(file, modified);
    }
  }

  private static int lastLineStart(byte[] bytes) {
    int at = bytes.length - 1;
    while (at > 0 && bytes[at - 1] != '\n') {
      at--;
    }
    return at;
  }

  private static String kind(Path file) {
    String name = file.getFileName().toString();
    return name.substring(name.lastIndexOf('.') + 1) + name.contains("checkpoint");
  }
}
