package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionParser;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.io.LogPaths;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The files that a change removes, of which one delete can find millions. All but the last few
 * thousand are kept as compressed JSON, and are decoded a block at a time as the list is read.
 *
 * <p>One thread fills the list. After that any thread may read it.
 */
public final class RemovedFiles extends AbstractList<RemoveFile> {
  private static final int BLOCK = 2048;

  private record Decoded(int block, List<Action> files) {}

  private final List<byte[]> blocks = new ArrayList<>();
  private final List<RemoveFile> last = new ArrayList<>();
  private volatile Decoded decoded = new Decoded(-1, List.of());

  @Override
  public boolean add(RemoveFile file) {
    if (last.size() == BLOCK) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(packed)) {
        out.write(ActionWriter.toLines(last));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      blocks.add(packed.toByteArray());
      last.clear();
    }
    return last.add(file);
  }

  @Override
  public RemoveFile get(int index) {
    int block = Objects.checkIndex(index, size()) / BLOCK;
    if (block == blocks.size()) {
      return last.get(index % BLOCK);
    }
    Decoded current = decoded;
    if (current.block() != block) {
      try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(blocks.get(block)))) {
        byte[] lines = in.readAllBytes();
        current = new Decoded(block, ActionParser.parse(lines, 0, lines.length, null));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      decoded = current;
    }
    return (RemoveFile) current.files().get(index % BLOCK);
  }

  @Override
  public int size() {
    return blocks.size() * BLOCK + last.size();
  }

  /** Returns a view of the files' plain paths. */
  public List<String> paths(LogPaths spelling) {
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return spelling.plain(RemovedFiles.this.get(index).path());
      }

      @Override
      public int size() {
        return RemovedFiles.this.size();
      }
    };
  }
}
