package dev.tidelog.simulation;

import dev.tidelog.ErasureReport;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import java.time.LocalDate;
import java.util.List;

/** Erases a whole partition while the others work. {@link Custody} judges what it deletes. */
final class Eraser extends Actor {
  Eraser(Site site) {
    super(site, "eraser");
  }

  @Override
  void act() {
    if (world.chance(0.25)) {
      erase(LocalDate.ofEpochDay(world.now() / World.DAY - world.random().nextInt(3)));
    }
  }

  @Override
  void finish() {}

  private void erase(LocalDate day) {
    attempt(
        "erase " + day,
        operation -> {
          ErasureReport report = table().write().erasing(Filter.eq("day", day)).commit();
          List<String> left =
              ledger.from(0).stream()
                  .filter(version -> version.number() <= operation.headAtStart)
                  .flatMap(version -> version.added().stream())
                  .filter(path -> Writer.dayOf(path).equals(day) && site.source().has(path))
                  .toList();
          world.require(
              !report.failed().isEmpty() || report.unexamined().containsAll(left),
              Invariant.ERASED_ROWS_ARE_GONE,
              () -> operation + " left " + left);
        },
        code ->
            code == ErrorCode.CONFLICT
                || (code == ErrorCode.UNSAFE_OPERATION
                    && (!site.source().under("_tidelog/holds/").isEmpty() || wasPinned())));
  }

  private boolean wasPinned() {
    return ledger.from(machine.operation().headAtStart).stream()
        .anyMatch(
            version ->
                version.properties().keySet().stream()
                    .anyMatch(key -> key.startsWith(Curator.PIN_PREFIX)));
  }
}
