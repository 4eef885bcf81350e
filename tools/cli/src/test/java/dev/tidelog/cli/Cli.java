package dev.tidelog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Terminal;
import dev.tidelog.cli.text.EscapingStream;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.spelling.NumberText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the command line inside the test's process. Arguments are anything with a text form. */
public final class Cli {
  private Cli() {}

  /** How a run ended, and what it printed. */
  public record Run(int status, String out, String err) {
    /** A value of the printed document by a path such as "commits/0/version"; numbers are Long. */
    public Object at(String path) {
      Object value = JsonValues.parse(out);
      for (String step : path.split("/", -1)) {
        value =
            value instanceof List<?> list
                ? list.get(Integer.parseInt(step))
                : ((Map<?, ?>) value).get(step);
      }
      return plain(value);
    }

    /** The array at a path. */
    public List<Object> list(String path) {
      return new ArrayList<>((List<?>) at(path));
    }

    public List<String> lines() {
      return out.lines().toList();
    }
  }

  public static Run run(Object... arguments) {
    return piped(new byte[0], arguments);
  }

  /** Runs with these bytes as standard input. */
  public static Run piped(byte[] input, Object... arguments) {
    return capture(input, Set.of(), terminal -> Main.run(texts(arguments), terminal));
  }

  /** Runs a command that must succeed. */
  public static Run ok(Object... arguments) {
    Run run = run(arguments);
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
    return run;
  }

  /** Runs a command that must succeed, with --json. */
  public static Run json(Object... arguments) {
    return ok(withJson(arguments));
  }

  /** Runs a command that must be refused with this code, and returns the message. */
  public static String refused(String code, Object... arguments) {
    Run run = run(withJson(arguments));
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isEqualTo(3);
    assertThat(run.at("error/code")).as(run.out()).isEqualTo(code);
    return (String) run.at("error/message");
  }

  public static Run capture(
      byte[] input, Set<Terminal.Screen> screens, Function<Terminal, Exit> command) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream processErr = System.err;
    System.setErr(new EscapingStream(err));
    try {
      Exit exit =
          command.apply(
              new Terminal(
                  new ByteArrayInputStream(input),
                  out,
                  new PrintStream(err, true, UTF_8),
                  screens,
                  Clock.systemUTC()));
      return new Run(exit.status(), out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setErr(processErr);
    }
  }

  private static Object[] withJson(Object[] arguments) {
    return Stream.concat(Stream.of("--json"), Arrays.stream(arguments)).toArray();
  }

  private static List<String> texts(Object[] arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toList();
  }

  private static Object plain(Object value) {
    if (value instanceof JsonNumber number) {
      return NumberText.isPlainInteger(number.text())
          ? (Object) Long.valueOf(number.text())
          : Double.valueOf(number.text());
    } else if (value instanceof List<?> list) {
      return list.stream().map(Cli::plain).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, plain(item)));
      return copy;
    }
    return value;
  }
}
