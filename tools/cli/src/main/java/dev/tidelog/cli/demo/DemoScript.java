package dev.tidelog.cli.demo;

import dev.tidelog.cli.frame.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** The demo's steps, each of which checks what it claims. */
final class DemoScript {
  private static final int SCRAMBLE_MINUTES = 5 * 365 * 24 * 60;

  private final Path folder;
  private final Path table;
  private final DemoRunner runner;
  private final Instant now;

  DemoScript(Path folder, DemoRunner runner, Instant now) {
    this.folder = folder;
    this.table = folder.resolve("sales");
    this.runner = runner;
    this.now = now;
  }

  /** Returns whether the scrambled copy gave the same rows for the same moment. */
  boolean travelOnACopy() throws IOException {
    runner.heading("1. Write a table over three days");
    runner.run(
        "append",
        table,
        csv("first.csv", "1,Oslo,120.50", "2,Bergen,75.00"),
        "--now",
        daysAgo(3, 9));
    runner.run(
        "append",
        table,
        csv("second.csv", "3,Tromsø,310.25", "4,Oslo,42.00"),
        "--now",
        daysAgo(2, 9));
    runner.run("delete", table, "--where", "city = 'Bergen'", "--now", daysAgo(1, 9));
    runner.run("history", table);

    runner.heading("2. Ask what it held two days ago at noon");
    Instant moment = daysAgo(2, 12);
    List<String> original = runner.run("read", table, "--at", moment);

    runner.heading("3. Copy it, and scramble every mtime");
    Path copy = folder.resolve("copy");
    copyWithScrambledTimes(copy);
    runner.explain(
        "A backup, a restore or a move to another bucket gives files new mtimes. A Delta table",
        "without in-commit timestamps would now take these for its commit times:");
    showCommitFileTimes(copy);

    runner.heading("4. Ask the copy the same question");
    runner.run("history", copy);
    List<String> copied = runner.run("read", copy, "--at", moment);
    boolean same = original.stream().sorted().toList().equals(copied.stream().sorted().toList());
    runner.explain(
        same
            ? "The same rows for the same moment: each commit carries its own time."
            : "The rows differ, which is a fault in Tidelog.");
    return same;
  }

  /** Returns whether the damaged file got its bytes back. */
  boolean recoveryDrill() throws IOException {
    runner.heading("5. A recovery drill: replicate, damage, verify, repair");
    Path replica = folder.resolve("replica");
    runner.run("copy", table, replica);
    Path damaged =
        files(replica).stream()
            .filter(
                file -> replica.equals(file.getParent()) && file.toString().endsWith(".parquet"))
            .findFirst()
            .orElseThrow();
    byte[] bytes = Files.readAllBytes(damaged);
    bytes[bytes.length / 2] ^= 1;
    Files.write(damaged, bytes);
    runner.explain("One bit flips in " + folder.relativize(damaged) + ".");
    runner.run(Exit.NO, "verify", table, replica, "--deep");
    runner.run("repair", replica, "--from", table);
    runner.run("verify", table, replica, "--deep");
    return Files.mismatch(damaged, table.resolve(replica.relativize(damaged))) < 0;
  }

  /** Returns whether the standby's tables came back as of one instant, and took a write. */
  boolean warehouseDrill() throws IOException {
    runner.heading("6. A warehouse drill: copy two tables, lose them, and fail over");
    Path lake = folder.resolve("lake");
    Path standby = folder.resolve("standby");
    runner.run(
        "append", lake.resolve("shop/orders"), folder.resolve("first.csv"), "--now", daysAgo(3, 9));
    runner.run(
        "append", lake.resolve("stock"), folder.resolve("second.csv"), "--now", daysAgo(2, 9));
    runner.run("delete", lake.resolve("stock"), "--where", "id > 0", "--now", daysAgo(1, 9));
    runner.run("copy", lake, standby, "--recursive", "--append-only");
    Files.move(lake, folder.resolve("lost"));
    runner.explain("The source is gone. The standby alone says how much that cost.");
    runner.run("status", standby, "--recursive", "--max-rpo", "15m");
    runner.run("promote", standby, "--recursive");
    runner.run("append", standby.resolve("shop/orders"), folder.resolve("second.csv"));
    runner.explain(
        "Yesterday's delete was a mistake. Every table as it was before it, in a new place:");
    Path restored = folder.resolve("restored");
    runner.run("copy", standby, restored, "--recursive", "--at", daysAgo(1, 8));
    return runner.run("read", restored.resolve("stock")).stream()
        .anyMatch(line -> line.contains("Tromsø"));
  }

  private Instant daysAgo(int days, int hour) {
    return now.truncatedTo(ChronoUnit.DAYS)
        .minus(Duration.ofDays(days))
        .plus(Duration.ofHours(hour));
  }

  private Path csv(String name, String... rows) throws IOException {
    return Files.writeString(
        folder.resolve(name), "id,city,amount\n" + String.join("\n", rows) + "\n");
  }

  private void copyWithScrambledTimes(Path copy) throws IOException {
    Random dice = new Random(1);
    for (Path file : files(table)) {
      Path target = copy.resolve(table.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
      Files.setLastModifiedTime(
          target, FileTime.from(now.minus(Duration.ofMinutes(dice.nextInt(SCRAMBLE_MINUTES)))));
    }
  }

  private void showCommitFileTimes(Path copy) throws IOException {
    Map<String, Instant> times = new LinkedHashMap<>();
    for (Path file : files(copy)) {
      if (file.toString().endsWith(".json")) {
        times.put(folder.relativize(file).toString(), Files.getLastModifiedTime(file).toInstant());
      }
    }
    runner.show(
        text ->
            text.table(
                List.of("commit file", "mtime"),
                times.entrySet(),
                entry -> List.of(entry.getKey(), text.time(entry.getValue()))));
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
