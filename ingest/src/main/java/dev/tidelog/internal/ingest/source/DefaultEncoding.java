package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.ENCODING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The encoding of a file for which none is named: Unicode, or else Windows-1252. No detection
 * library serves here: ICU misreads a table with few accented letters, and juniversalchardet does
 * not know UTF-16 without a byte-order mark.
 */
final class DefaultEncoding {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final Pattern NON_ASCII = Pattern.compile("[\\x80-\\xff]+");

  private static final int STRETCH_BYTES = 1 << 16;

  private DefaultEncoding() {}

  static Charset of(InputFile file) {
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
    try (InputStream in = file.open()) {
      requireUtf8(in);
      return UTF_8;
    } catch (CharacterCodingException notUtf8) {
      requireWestern(file);
      file.warn("the file is not UTF-8, and is read as Windows-1252.", ENCODING.suggest());
      return WINDOWS_1252;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /**
   * Decodes only the stretches that are not ASCII, since one thread reads the whole file for this.
   */
  private static void requireUtf8(InputStream in) throws IOException {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(STRETCH_BYTES);
    CharBuffer ignored = CharBuffer.allocate(STRETCH_BYTES);
    for (boolean atEnd = false; !atEnd; bytes.compact()) {
      bytes
          .limit(
              bytes.position() + in.readNBytes(bytes.array(), bytes.position(), bytes.remaining()))
          .rewind();
      atEnd = bytes.limit() < bytes.capacity();
      if (!atEnd && Words.areAscii(bytes.array())) {
        bytes.position(bytes.limit());
      }
      CoderResult result = decoder.decode(bytes, ignored.clear(), atEnd);
      if (result.isError()) {
        result.throwException();
      }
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
