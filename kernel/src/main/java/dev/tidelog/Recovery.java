package dev.tidelog;

import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.Adoption;
import dev.tidelog.internal.recovery.Promotion;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.recovery.repair.Repairer;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.AdoptReport;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.RepairReport;
import dev.tidelog.recovery.SealFrom;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What protects one table against a disaster, and mends it after one. It works on a table that is
 * too damaged to open, and holds nothing open between calls. See {@link Replication} for two
 * tables.
 *
 * <pre>{@code
 * Recovery recovery = Recovery.at("/data/sales");
 * if (!recovery.check(Depth.CONTENT).isOk()) {
 *   recovery.repairFrom("s3a://backup/sales", Depth.CONTENT);
 * }
 * }</pre>
 */
public final class Recovery {
  private final String location;
  private final TableOptions options;
  private final boolean preview;

  private Recovery(String location, TableOptions options, boolean preview) {
    this.location = location;
    this.options = options;
    this.preview = preview;
  }

  /** Names a table by path or URI. */
  public static Recovery at(String location) {
    return at(location, TableOptions.defaults());
  }

  /** Does the same, with the options under which it is opened. */
  public static Recovery at(String location, TableOptions options) {
    return new Recovery(location, options, false);
  }

  /** Returns a view whose methods report what they would do, and change nothing. */
  public Recovery dryRun() {
    return new Recovery(location, options, true);
  }

  /**
   * Turns in-commit timestamps on and seals the times of the earlier versions in the same commit,
   * so that they survive a copy by any tool. A second run changes nothing.
   *
   * <p>Writers that lack the table feature {@code inCommitTimestamp}, such as delta-rs 1.5.0, can
   * no longer write the table. The report warns of that, and names the writers in the history. See
   * {@link #sealTimes} and {@link #undoAdoption}.
   */
  public AdoptReport adopt() {
    return adopt(SealFrom.FILE_TIMES);
  }

  /** Does the same with a choice of times. Those of {@code commitInfo} replace an earlier seal. */
  public AdoptReport adopt(SealFrom times) {
    return seal(Adoption.Feature.ENABLE, times);
  }

  /**
   * Seals the times of the versions so far without turning in-commit timestamps on, so no writer is
   * locked out. Later versions go by their file times until this or {@link Maintenance#maintain}
   * seals them too. With nothing new to seal it makes no commit.
   */
  public AdoptReport sealTimes() {
    return sealTimes(SealFrom.FILE_TIMES);
  }

  /** Does the same with a choice of times. Those of {@code commitInfo} replace an earlier seal. */
  public AdoptReport sealTimes(SealFrom times) {
    return seal(Adoption.Feature.LEAVE, times);
  }

  /**
   * Seals every version's time and drops the table feature {@code inCommitTimestamp} in the same
   * commit, so that writers without it can write the table. It also works on a table that was
   * created with the feature. From then on the table is as {@link #sealTimes} leaves it.
   */
  public AdoptReport undoAdoption() {
    return seal(Adoption.Feature.DROP, SealFrom.FILE_TIMES);
  }

  private AdoptReport seal(Adoption.Feature feature, SealFrom times) {
    return withTable(
        table ->
            preview
                ? Adoption.preview(table, feature, times)
                : Adoption.run(table, feature, times));
  }

  /**
   * Makes a replica a table of its own, which takes commits, and returns its latest version. It
   * first checks the replica by sizes, and logs a warning for whatever is missing or damaged.
   */
  public long promote() {
    return promote(
        faults ->
            faults.forEach(
                fault ->
                    Warnings.warn(
                        fault.path().map(path -> path + ": ").orElse("") + fault.message())));
  }

  /**
   * Does the same, and hands the faults, of which there may be none, to a listener before anything
   * is changed. It stops the promotion by throwing.
   */
  public long promote(Consumer<List<Finding>> beforeActing) {
    return withTable(
        table -> {
          LogState head = table.log().latest().requireReadable();
          if (head.replicaOf().isEmpty() && !Promotion.isUnfinished(head)) {
            return head.version();
          }
          beforeActing.accept(Checker.beforePromotion(table));
          return preview ? head.version() : Promotion.run(table);
        });
  }

  /** Judges the table by its own evidence, and reports every finding in one pass over its log. */
  public CheckReport check(Depth depth) {
    return withTable(table -> Checker.check(table, depth));
  }

  /**
   * Rebuilds the checkpoints, checksum files and hint that are wrong. It changes no commit, and
   * keeps whatever it replaces under {@code _tidelog}.
   *
   * @param depth how closely data files are looked at for what remains
   */
  public RepairReport repair(Depth depth) {
    return withTable(table -> repairer(table).rebuild(depth));
  }

  /**
   * Does the same, after fetching missing or damaged files and lost times from a healthy copy,
   * which is only read. No commit is taken from a history that has forked from this one.
   */
  public RepairReport repairFrom(String healthyCopy, Depth depth) {
    try (TableContext healthy = options.context(healthyCopy)) {
      return withTable(table -> repairer(table).fetch(healthy, depth));
    }
  }

  /**
   * Records that a commit was fixed by hand on purpose, so that a check passes and a copy carries
   * it over.
   */
  public RepairReport accept(long version) {
    return withTable(table -> repairer(table).accept(version));
  }

  private Repairer repairer(TableContext table) {
    return preview ? Repairer.previewOf(table) : Repairer.of(table);
  }

  private <T> T withTable(Function<TableContext, T> work) {
    try (TableContext table = options.context(location)) {
      return work.apply(table);
    }
  }
}
