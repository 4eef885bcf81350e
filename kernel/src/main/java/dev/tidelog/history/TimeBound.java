package dev.tidelog.history;

/** Which version a time stands for. Commit times are whole milliseconds. */
public enum TimeBound {
  /** The version that held at the time. A time after the latest commit is an error. */
  AT_OR_BEFORE,
  /** The version that held at the time, which is the latest for any time after its commit. */
  AT_OR_BEFORE_OR_LATEST,
  /** The first version committed at or after the time. If there is none yet, it is an error. */
  AT_OR_AFTER,
  /** The first version committed at or after the time, or else the latest. */
  AT_OR_AFTER_OR_LATEST
}
