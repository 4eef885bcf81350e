package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.ENCODING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.ingest.InputException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The encoding of a file for which none is named: Unicode, or else Windows-1252. No detection
 * library serves here: ICU misreads a table with few accented letters, and juniversalchardet does
 * not know UTF-16 without a byte-order mark.
 */
public final class DefaultEncoding {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final Pattern NON_ASCII = Pattern.compile("[\\x80-\\xff]+");

  private DefaultEncoding() {}

  /**
   * Returns what {@code reading} makes of the file. That must decode all of it, strictly, so that a
   * file in UTF-8 needs no pass of its own to prove it.
   */
  public static <T> T read(InputFile file, Function<Charset, T> reading) {
    Charset likely = byFirstBytes(file);
    if (!likely.equals(UTF_8)) {
      return reading.apply(likely);
    }
    List<Runnable> warnings = new ArrayList<>();
    try {
      return file.holdingWarningsIn(warnings, () -> reading.apply(UTF_8));
    } catch (InputException refused) {
      if (isUtf8(file)) {
        throw refused;
      }
      warnings.clear();
    } finally {
      warnings.forEach(Runnable::run);
    }
    requireWestern(file);
    file.warn("the file is not UTF-8, and is read as Windows-1252.", ENCODING.suggest());
    return reading.apply(WINDOWS_1252);
  }

  private static Charset byFirstBytes(InputFile file) {
    String head = file.head(4096);
    if (head.startsWith("\377\376\0\0") || head.startsWith("\0\0\376\377")) {
      return Charset.forName("UTF-32");
    }
    if (head.startsWith("\377\376") || head.startsWith("\376\377")) {
      return StandardCharsets.UTF_16;
    }
    // Without a mark, UTF-16 shows in the zero half of each ASCII character.
    int[] zeros = new int[2];
    for (int at = head.indexOf(0); at >= 0; at = head.indexOf(0, at + 1)) {
      zeros[at % 2]++;
    }
    if (Math.max(zeros[0], zeros[1])
        > Math.max(head.length() / 8, 8 * Math.min(zeros[0], zeros[1]))) {
      return zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
    }
    return UTF_8;
  }

  private static boolean isUtf8(InputFile file) {
    try (Reader text = new InputStreamReader(file.open(), UTF_8.newDecoder())) {
      text.transferTo(Writer.nullWriter());
      return true;
    } catch (CharacterCodingException notUtf8) {
      return false;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** Windows-1252 decodes nearly anything, so it would garble other scripts and damaged UTF-8. */
  private static void requireWestern(InputFile file) {
    long firstBadLine = 0;
    long goodMinusBad = 0;
    long foreignness = 0;
    try (LineNumberReader lines =
        new LineNumberReader(new InputStreamReader(file.open(), ISO_8859_1))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        for (Matcher run = NON_ASCII.matcher(line); run.find(); ) {
          byte[] bytes = run.group().getBytes(ISO_8859_1);
          String asUtf8 = new String(bytes, UTF_8);
          goodMinusBad += asUtf8.codePoints().map(c -> c == '\uFFFD' ? -1 : 1).sum();
          firstBadLine =
              firstBadLine == 0 && asUtf8.contains("\uFFFD") ? lines.getLineNumber() : firstBadLine;
          // Western accents stand alone. The sum is positive if over a quarter of the non-ASCII
          // bytes are in runs of four or more, as in another script.
          foreignness += bytes.length >= 4 ? 3L * bytes.length : -bytes.length;
        }
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    if (goodMinusBad >= 0 || foreignness > 0) {
      throw file.refusal(
          firstBadLine,
          "this is not UTF-8, and the file is not Windows-1252. Correct the line, or name the encoding, such as windows-1251, GBK or Shift_JIS.",
          ENCODING.suggest());
    }
  }
}
