package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Damages valid inputs, by bytes and by whole tokens. */
final class Mutator {
  private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|'[^']*'|-?[0-9.]+|\\w+");
  private static final List<String> AWKWARD =
      List.of(
          "",
          "0",
          "-1",
          "2147483647",
          "2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "99999999999999999999999999999999999999999",
          "1e999999999",
          "1e-999999999",
          "null",
          "true",
          "[]",
          "{}",
          "\"\"",
          "''",
          "\"9223372036854775807\"",
          "\"-9223372036854775808\"",
          "\"1e999999999\"",
          "\"../..\"",
          "\"%\"",
          "\"x://\"",
          "\\",
          "\"",
          "'",
          "`",
          "(",
          "\n",
          "\0",
          "\u00ff\u00ff\u00ff\u007f",
          "\\ud800");

  private final SplittableRandom random;
  private final List<String> examples;

  Mutator(long seed, List<byte[]> examples) {
    this.random = new SplittableRandom(seed);
    this.examples = examples.stream().map(bytes -> new String(bytes, ISO_8859_1)).toList();
  }

  byte[] next() {
    String input = oneOf(examples);
    for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
      input = edit(input);
    }
    return input.getBytes(ISO_8859_1);
  }

  private String edit(String input) {
    int from = random.nextInt(input.length() + 1);
    int to = Math.min(input.length(), from + random.nextInt(random.nextBoolean() ? 2 : 30));
    Matcher token = TOKEN.matcher(input);
    boolean byToken = random.nextBoolean();
    while (byToken && token.find()) {
      if (token.end() > from) {
        from = token.start();
        to = token.end();
        break;
      }
    }
    String replacement =
        switch (random.nextInt(6)) {
          case 0 -> String.valueOf((char) random.nextInt(256));
          case 1 -> input.substring(from, to).repeat(random.nextInt(2, 200));
          case 2 -> oneOf(TOKEN.matcher(oneOf(examples) + " x").results().toList()).group();
          default -> oneOf(AWKWARD);
        };
    return input.substring(0, from) + replacement + input.substring(to);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
