package dev.tidelog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts the processes that are measured. */
record Bench(Fixtures fixtures, Path launcher, int runs) {
  /** A slow side stops early, once its counted runs have taken this long for each one asked for. */
  private static final long ENOUGH_MILLIS_PER_RUN = 3000;

  /** What gives one or more rows of the table. */
  interface Measurement {
    List<Result> take() throws IOException;
  }

  /**
   * Takes each measurement only when its rows are asked for, so that they can be printed at once.
   */
  static Iterable<Result> oneByOne(Measurement... measurements) {
    return () ->
        new Iterator<>() {
          private final Iterator<Measurement> waiting = List.of(measurements).iterator();
          private Iterator<Result> known = Collections.emptyIterator();

          @Override
          public boolean hasNext() {
            return known.hasNext() || waiting.hasNext();
          }

          @Override
          public Result next() {
            try {
              known = known.hasNext() ? known : waiting.next().take().iterator();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return known.next();
          }
        };
  }

  Bench withRuns(int count) {
    return new Bench(fixtures, launcher, count);
  }

  /** Returns the command that runs a task in a JVM of its own. */
  ProcessBuilder probe(Contender.Name engine, Probe.Task task, Object... arguments) {
    List<String> flags = new ArrayList<>(List.of("-Xmx3g"));
    if (task != Probe.Task.DESCRIBE && task != Probe.Task.RACING_COMMITS) {
      // A service's heap has settled, so neither engine is charged for growing one.
      flags.addAll(List.of("-Xms3g", "-XX:+AlwaysPreTouch"));
    }
    return java(
        flags, Probe.class, Stream.concat(Stream.of(engine, task, runs), Stream.of(arguments)));
  }

  /** Returns the command that runs a class of this module in a JVM of its own. */
  static ProcessBuilder java(List<String> flags, Class<?> main, Stream<?> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    arguments.forEach(word -> command.add(word.toString()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /**
   * Lets probes make their runs in turn, so that a drift in the machine's speed hits them alike.
   * Each says when it is ready, and waits for a line before it makes a run.
   */
  List<Samples> alternate(ProcessBuilder... commands) throws IOException {
    return alternate(runs * ENOUGH_MILLIS_PER_RUN, commands).stream()
        .map(all -> all.part(1, all.values().size()))
        .toList();
  }

  private List<Samples> alternate(long enoughMillis, ProcessBuilder... commands)
      throws IOException {
    double[] counted = new double[commands.length];
    List<Process> probes = new ArrayList<>();
    List<List<Double>> values = new ArrayList<>();
    String[] lastLines = new String[commands.length];
    try {
      for (ProcessBuilder command : commands) {
        Process probe = command.start();
        probes.add(probe);
        values.add(new ArrayList<>());
        reply(probe);
      }
      for (int run = 0; run <= runs; run++) {
        for (int i = 0; i < commands.length; i++) {
          if (counted[i] >= enoughMillis) {
            continue;
          }
          Process probe = probes.get(i);
          Fixtures.flush();
          List<Double> own = values.get(i);
          double millis = Probe.millis(() -> own.add(Double.valueOf(ask(probe, ""))));
          counted[i] += run == 0 ? 0 : millis;
          lastLines[i] = reply(probe);
          if (counted[i] >= enoughMillis && run < runs) {
            lastLines[i] = ask(probe, Probe.ENOUGH);
          }
        }
      }
      for (Process probe : probes) {
        finish(probe, "A probe");
      }
    } finally {
      probes.forEach(Process::destroy);
    }
    return IntStream.range(0, commands.length)
        .mapToObj(i -> new Samples(values.get(i), lastLines[i]))
        .toList();
  }

  /** Does the same without stopping a slow probe early, and keeps each probe's first run too. */
  List<Samples> alternateFromCold(ProcessBuilder... commands) throws IOException {
    return alternate(Long.MAX_VALUE, commands);
  }

  private static String ask(Process probe, String order) throws IOException {
    probe.outputWriter(UTF_8).append(order + "\n").flush();
    return reply(probe);
  }

  static String reply(Process probe) throws IOException {
    String line = probe.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("A probe ended with status " + probe.onExit().join().exitValue());
    }
    return line;
  }

  ProcessBuilder tidelog(Object... arguments) {
    return new ProcessBuilder(
        Stream.concat(Stream.of(launcher), Stream.of(arguments)).map(Object::toString).toList());
  }

  /**
   * Times whole processes in turn, so that a drift in the machine's speed hits them alike. A
   * process keeps nothing warm but the system's cache, so a first run that is long enough by itself
   * counts.
   */
  List<Samples> inTurn(Probe.Step beforeEach, ProcessBuilder... commands) throws IOException {
    List<List<Double>> times =
        Stream.of(commands).<List<Double>>map(command -> new ArrayList<>()).toList();
    String[] answers = new String[commands.length];
    for (int run = 0; run <= runs; run++) {
      for (int i = 0; i < commands.length; i++) {
        long enough = runs * ENOUGH_MILLIS_PER_RUN;
        if (times.get(i).stream().mapToDouble(Double::doubleValue).sum() >= enough) {
          continue;
        }
        beforeEach.run();
        Samples once = timed(commands[i]);
        answers[i] = once.answer();
        times.get(i).addAll(run > 0 || once.median() >= enough ? once.values() : List.of());
      }
    }
    return IntStream.range(0, commands.length)
        .mapToObj(i -> new Samples(times.get(i), answers[i]))
        .toList();
  }

  /** Runs a command once, and returns its milliseconds and its output. */
  static Samples timed(ProcessBuilder command) throws IOException {
    long start = System.nanoTime();
    String output =
        finish(
            command.redirectError(ProcessBuilder.Redirect.INHERIT).start(),
            command.command().toString());
    return new Samples(List.of((System.nanoTime() - start) / 1e6), output);
  }

  private static String finish(Process process, String name) throws IOException {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new IOException(name + " ended with status " + status + ": " + output);
    }
    return output;
  }
}
