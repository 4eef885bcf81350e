package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.recovery.CopyProgress;
import java.util.Set;
import java.util.function.Consumer;

/** How a copy is to run. */
public record CopySettings(Set<Option> options, FileWork work, Consumer<CopyProgress> progress) {
  /** What a copy does only when asked. */
  public enum Option {
    /** Report the plan, and change nothing. */
    PREVIEW,
    /** Delete what the source has cleaned and vacuumed. */
    PRUNE,
    /** Set a forked tail aside. */
    RESYNC,
    /** Carry on past live files that the source has lost. */
    SKIP_DAMAGED_FILES
  }

  boolean has(Option option) {
    return options.contains(option);
  }
}
