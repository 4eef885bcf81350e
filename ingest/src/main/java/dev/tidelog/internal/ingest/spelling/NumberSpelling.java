package dev.tidelog.internal.ingest.spelling;

import static dev.tidelog.ingest.Suggestion.Setting.DECIMAL_MARK;

import dev.tidelog.ingest.DecimalMark;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How one column writes numbers: learned from all of its values, then used to read each. */
public final class NumberSpelling {
  private final FileSpelling file;
  private final Evidence<DecimalMark> marks = new Evidence<>();

  public NumberSpelling(FileSpelling file) {
    this.file = file;
  }

  /** Learns from a value, and returns whether it is a number in some spelling. */
  public boolean observe(String text) {
    if (file.options.decimalMark != null) {
      return NumberText.plain(text, file.options.decimalMark) != null;
    }
    if (NumberText.isPlainInteger(text)) {
      return true;
    }
    boolean withPoint = NumberText.plain(text, DecimalMark.POINT) != null;
    boolean withComma = NumberText.plain(text, DecimalMark.COMMA) != null;
    if (withPoint != withComma) {
      marks.add(withPoint ? DecimalMark.POINT : DecimalMark.COMMA);
    }
    return withPoint || withComma;
  }

  /** Lets the file's other columns go by this one, once it is known to hold numbers. */
  public void share() {
    DecimalMark mark = marks.settled();
    if (mark != null) {
      file.marks.add(mark);
    }
  }

  /** The mark that the values are read with, or null if nothing settles it. */
  public @Nullable DecimalMark mark() {
    if (file.options.decimalMark != null) {
      return file.options.decimalMark;
    }
    if (marks.settled() != null || marks.isContradicted()) {
      return marks.settled();
    }
    // Outside a semicolon file, another column's "1,2" is too weak a reason to read 1.234 as 1234.
    DecimalMark elsewhere = file.marks.settled();
    return file.usesSemicolons || elsewhere == DecimalMark.POINT ? elsewhere : null;
  }

  /** The value in the form that Java's parsers read. */
  public String read(String text) {
    DecimalMark mark = mark();
    if (mark == null) {
      return readUnsettled(text);
    }
    String plain = NumberText.plain(text, mark);
    if (plain == null) {
      throw new BadValue(
          file.options.decimalMark == null
              ? "is not a number"
              : "is not a number with a decimal " + mark.name().toLowerCase(Locale.ROOT));
    }
    return plain;
  }

  /** As {@link #read}, for a column of whole numbers, where 1,234 can only be thousands. */
  public String readWhole(String text) {
    boolean grouped = mark() == null && isPointUsual() && text.indexOf(',') > 0;
    String plain = grouped ? NumberText.plain(text, DecimalMark.POINT) : null;
    return plain != null ? plain : read(text);
  }

  /** Whether 1.234 is read as it is written. */
  public boolean readsPoint() {
    return mark() == null ? isPointUsual() : mark() == DecimalMark.POINT;
  }

  private String readUnsettled(String text) {
    String withPoint = NumberText.plain(text, DecimalMark.POINT);
    if (withPoint != null && text.indexOf(',') < 0 && isPointUsual()) {
      return withPoint;
    }
    String withComma = NumberText.plain(text, DecimalMark.COMMA);
    if (withPoint != null && withComma != null && !withPoint.equals(withComma)) {
      throw new BadValue(
          "can be %s or %s; name the decimal mark".formatted(withPoint, withComma),
          DECIMAL_MARK.suggest(DecimalMark.POINT),
          DECIMAL_MARK.suggest(DecimalMark.COMMA));
    }
    String plain = withPoint != null ? withPoint : withComma;
    if (plain == null) {
      throw new BadValue("is not a number");
    }
    return plain;
  }

  private boolean isPointUsual() {
    return !file.usesSemicolons
        && !marks.isContradicted()
        && file.marks.settled() != DecimalMark.COMMA;
  }
}
