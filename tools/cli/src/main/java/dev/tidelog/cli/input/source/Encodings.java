package dev.tidelog.cli.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Finds a text file's encoding from its byte-order mark or its content. */
final class Encodings {
  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private static final int HEAD_BYTES = 4096;
  private static final int BLOCK_BYTES = 1 << 16;
  private static final String REMEDY =
      "Name its encoding with --encoding, such as windows-1252, windows-1251, GBK or Shift_JIS.";

  private Encodings() {}

  static Charset detect(InputFile file) {
    Charset wide = wideEncoding(file.head(HEAD_BYTES));
    if (wide != null) {
      return wide;
    }
    ByteCensus census = new ByteCensus();
    try (InputStream in = file.open()) {
      byte[] block = new byte[BLOCK_BYTES];
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        census.add(block, count);
      }
      // A line end closes a sequence that the file's end cut off.
      census.add(new byte[] {'\n'}, 1);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    if (census.invalid == 0) {
      return UTF_8;
    }
    if (census.valid >= census.invalid) {
      throw file.refusal(
          census.firstInvalidLine,
          "the file is UTF-8 elsewhere, but not here. Correct the line. If it is not meant as UTF-8, pass --encoding.");
    }
    // In western languages accented letters stand among plain ones; other scripts come in runs.
    if (census.undefinedIn1252 || census.inLongRuns * 4 > census.high) {
      throw file.refusal(
          census.firstInvalidLine, "the text is neither UTF-8 nor Windows-1252. " + REMEDY);
    }
    return WINDOWS_1252;
  }

  private static @Nullable Charset wideEncoding(byte[] head) {
    String start = new String(head, StandardCharsets.ISO_8859_1);
    if (start.startsWith("\377\376\0\0") || start.startsWith("\0\0\376\377")) {
      return Charset.forName("UTF-32");
    }
    if (start.startsWith("\377\376") || start.startsWith("\376\377")) {
      return StandardCharsets.UTF_16;
    }
    int[] zeros = new int[2];
    for (int i = 0; i < head.length; i++) {
      zeros[i % 2] += head[i] == 0 ? 1 : 0;
    }
    // Without a mark, UTF-16 shows in the zero half of each ASCII character.
    int many = head.length / 8;
    if (zeros[1] > many && zeros[0] * 8 < zeros[1]) {
      return StandardCharsets.UTF_16LE;
    }
    return zeros[0] > many && zeros[1] * 8 < zeros[0] ? StandardCharsets.UTF_16BE : null;
  }

  /** Counts, over a whole file, what tells UTF-8 from the single-byte encodings. */
  private static final class ByteCensus {
    private static final int LONG_RUN = 4;

    long valid;
    long invalid;
    long high;
    long inLongRuns;
    long firstInvalidLine;
    boolean undefinedIn1252;
    private long line = 1;
    private int awaited;
    private long run;

    void add(byte[] block, int count) {
      for (int i = 0; i < count; i++) {
        int octet = block[i] & 0xff;
        if (octet >= 0x80) {
          addHigh(octet);
          continue;
        }
        if (run > 0) {
          endRun();
        }
        line += octet == '\n' ? 1 : 0;
      }
    }

    private void addHigh(int octet) {
      high++;
      run++;
      undefinedIn1252 |=
          octet == 0x81 || octet == 0x8d || octet == 0x8f || octet == 0x90 || octet == 0x9d;
      if (octet < 0xc0 && awaited > 0) {
        awaited--;
        valid += awaited == 0 ? 1 : 0;
        return;
      }
      boolean leads = octet >= 0xc2 && octet <= 0xf4;
      if (awaited > 0 || !leads) {
        countInvalid();
      }
      awaited = leads ? Integer.numberOfLeadingZeros(~octet & 0xff) - 25 : 0;
    }

    private void endRun() {
      if (awaited > 0) {
        countInvalid();
      }
      inLongRuns += run >= LONG_RUN ? run : 0;
      awaited = 0;
      run = 0;
    }

    private void countInvalid() {
      firstInvalidLine = invalid++ == 0 ? line : firstInvalidLine;
    }
  }
}
