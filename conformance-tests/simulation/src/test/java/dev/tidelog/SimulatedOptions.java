package dev.tidelog;

import dev.tidelog.internal.io.Environment;

/** Reaches the option that the public API hides. */
public final class SimulatedOptions {
  private SimulatedOptions() {}

  /** Returns options under which the kernel sees nothing but the given world. */
  public static TableOptions of(Environment environment) {
    return TableOptions.defaults().withEnvironment(environment);
  }
}
