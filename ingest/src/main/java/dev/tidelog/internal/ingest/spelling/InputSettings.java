package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.DateOrder;
import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.ingest.InputListener;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of the user's options, which never change once shared. Null means "by content". */
public final class InputSettings implements Cloneable {
  public @Nullable InputFormat format;
  public @Nullable Charset encoding;
  public @Nullable Character delimiter;
  public @Nullable Long headerLine;
  public boolean noHeader;
  public List<Long> skippedLines = List.of();
  public List<Long> keptLines = List.of();
  public boolean keepSpaces;
  public boolean noQuotes;
  public @Nullable DecimalMark decimalMark;
  public @Nullable DateOrder dateOrder;
  public @Nullable DateFormat dateFormat;
  public List<String> nullTexts = List.of();
  public List<String> units = List.of();
  public ZoneId zone = ZoneOffset.UTC;
  public ExtraColumns extraColumns = ExtraColumns.REFUSE;
  public InputListener listener = new InputListener() {};

  /** The size of the blocks that text is parsed in. With 0, all of it takes the plain path. */
  public int blockBytes = 256 << 10;

  @Override
  public InputSettings clone() {
    try {
      return (InputSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
