package dev.tidelog.internal.recovery.audit;

/**
 * Where one table's history leaves another's.
 *
 * @param version the first version that is, or may be, this table's own
 */
public record Fork(long version, Cause cause) {
  /** What shows it. */
  public enum Cause {
    COMMITS_DIFFER,
    /** The commits differ, and the evidence is against the other table's. */
    THEIRS_IS_DAMAGED,
    /** This table has commits of its own past the other's last. */
    AHEAD,
    /** This table was given commits by a copy, and the other no longer has them. */
    THEIRS_LOST_COMMITS,
    /** One of the two took over before that version, by the lineage. */
    TAKEOVER,
    /** The commits that would tell are gone. That counts as a fork. */
    UNKNOWN
  }

  /** Says why, with this table as the replica and the other as its source. */
  public String reason() {
    return switch (cause) {
      case COMMITS_DIFFER -> "from there on the two hold different commits";
      case THEIRS_IS_DAMAGED -> "a commit of the source is damaged or was edited";
      case AHEAD -> "the source ends before that version";
      case THEIRS_LOST_COMMITS -> "the source has lost commits that it had when they were copied";
      case TAKEOVER -> "one of the two was promoted before that version";
      case UNKNOWN ->
          "the source has cleaned up its log, and nothing shows that those commits came from it";
    };
  }

  /** Tells whether it is the source that needs mending, so that the replica must not give way. */
  public boolean blamesTheSource() {
    return cause == Cause.THEIRS_IS_DAMAGED || cause == Cause.THEIRS_LOST_COMMITS;
  }

  public String remedy() {
    return blamesTheSource()
        ? Remedies.MEND_SOURCE
            + " If the source's commit was fixed by hand, run Recovery.at(SOURCE).accept(VERSION) instead."
        : "If the replica's commit is only damaged, run Recovery.at(REPLICA).repairFrom(SOURCE, depth). If the source is the table to follow, Replication.between(SOURCE, REPLICA).withResync().copy() sets the replica's own versions aside under _tidelog.";
  }
}
