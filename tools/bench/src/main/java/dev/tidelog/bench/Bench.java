package dev.tidelog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts the processes that are measured. */
record Bench(Fixtures fixtures, Path launcher, int runs) {
  /** Returns the command that runs a task in a JVM of its own. */
  ProcessBuilder probe(Contender.Name engine, Probe.Task task, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (task != Probe.Task.DESCRIBE && task != Probe.Task.RACING_COMMITS) {
      // A service's heap has settled, so neither engine is charged for growing one.
      command.addAll(List.of("-Xms3g", "-XX:+AlwaysPreTouch"));
    }
    command.addAll(
        List.of("-Xmx3g", "-cp", System.getProperty("java.class.path"), Probe.class.getName()));
    Stream.concat(Stream.of(engine, task, runs), Stream.of(arguments))
        .forEach(word -> command.add(word.toString()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /**
   * Lets probes make their runs in turn, so that a drift in the machine's speed hits them alike.
   * Each says when it is ready, and waits for a line before it makes a run.
   */
  List<Samples> alternate(ProcessBuilder... commands) throws IOException {
    return alternateFromCold(commands).stream().map(all -> all.part(1, runs + 1)).toList();
  }

  /** Does the same, and keeps each probe's first run too. */
  List<Samples> alternateFromCold(ProcessBuilder... commands) throws IOException {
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
          Fixtures.flush();
          probes.get(i).outputWriter(UTF_8).append('\n').flush();
          values.get(i).add(Double.valueOf(reply(probes.get(i))));
          lastLines[i] = reply(probes.get(i));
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

  /** Times whole processes in turn, so that a drift in the machine's speed hits them alike. */
  List<Samples> inTurn(Probe.Step beforeEach, ProcessBuilder... commands) throws IOException {
    List<List<Double>> times =
        Stream.of(commands).<List<Double>>map(command -> new ArrayList<>()).toList();
    String[] answers = new String[commands.length];
    for (int run = 0; run <= runs; run++) {
      for (int i = 0; i < commands.length; i++) {
        beforeEach.run();
        Samples once = timed(commands[i]);
        answers[i] = once.answer();
        times.get(i).addAll(run == 0 ? List.of() : once.values());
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
