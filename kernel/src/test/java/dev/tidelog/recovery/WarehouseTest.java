package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Maintenance;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.StoreSpy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
  @TempDir Path dir;
  private Site lake;
  private Site standby;
  private Site orders;
  private Site stock;

  @BeforeEach
  void twoTables() throws IOException {
    lake = Site.at(dir.resolve("lake"));
    standby = lake.sibling("standby");
    orders = in(lake, "sales/São 100%/orders").create().append(1, 2);
    stock = in(lake, "stock").create().append(3);
    Files.writeString(lake.root().resolve("notes.txt"), "no table");
  }

  private static Site in(Site folder, String table) {
    return new Site(folder.root().resolve(table), folder.clock());
  }

  private static Warehouse warehouse(Site folder) {
    return Warehouse.at(folder.root().toString(), folder.options());
  }

  private WarehouseReplication backup() {
    return lake.to(standby).recursively();
  }

  private void pass(Duration time) {
    lake.clock().set(lake.clock().instant().plus(time));
  }

  private static <T> List<String> outcomes(List<TableResult<T>> results, Function<T, ?> part) {
    return results.stream()
        .map(
            result ->
                result.table().replaceAll(".*/", "")
                    + "="
                    + result
                        .value()
                        .<Object>map(part)
                        .orElseGet(
                            () -> ((TidelogException) result.failure().orElseThrow()).code()))
        .toList();
  }

  private static void assertRefused(ErrorCode code, Runnable work) {
    assertThatThrownBy(work::run)
        .isInstanceOfSatisfying(
            TidelogException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  @Test
  void tablesAreFoundAtAnyDepthAndNoneIsEntered() throws IOException {
    in(lake, "stock/nested").create();
    in(lake, ".Trash/old").create();
    in(lake, "__managed/one").create();
    Files.createSymbolicLink(
        lake.root().resolve("linked"), lake.sibling("elsewhere").create().root());
    Files.createSymbolicLink(lake.root().resolve("loop"), lake.root());
    assertThat(warehouse(lake).tables())
        .containsExactly("__managed/one", "linked", "sales/São 100%/orders", "stock");
    assertThat(warehouse(stock).tables()).containsExactly(".");
    assertRefused(ErrorCode.NOT_A_TABLE, () -> warehouse(standby).tables());
    assertRefused(ErrorCode.INVALID_INPUT, () -> warehouse(lake).locationOf("../elsewhere"));
  }

  @Test
  void aBrokenOrVanishedTableStopsNoOtherAndIsKept() throws IOException {
    backup().copy();
    Map<String, String> kept = in(standby, "stock").contents();
    Files.move(stock.root(), dir.resolve("gone"));
    in(lake, "torn").create().append(5).edit(1, text -> "{torn");
    orders.append(4);
    assertThat(outcomes(lake.to(standby).withPrune().recursively().copy(), CopyReport::version))
        .containsExactly("orders=3", "stock=NOT_A_TABLE", "torn=CORRUPT_LOG");
    assertThat(in(standby, "stock").contents()).isEqualTo(kept);
    assertRefused(
        ErrorCode.UNSAFE_OPERATION, () -> lake.to(in(lake, "backup")).recursively().copy());
  }

  @Test
  void aRoundWithNothingNewCostsFourRequestsATable() {
    backup().copy();
    StoreSpy spy = new StoreSpy();
    TableOptions counted = lake.options().withStores(spy);
    Site copy = in(standby, "stock");
    // Searching a folder that is itself a table takes one request on each side.
    pass(Duration.ofHours(1));
    assertThat(outcomes(stock.to(copy, counted).recursively().copy(), CopyReport::version))
        .containsExactly(".=1");
    assertThat(spy.takeCalls()).containsExactly("stat", "stat", "read", "list", "list", "replace");
    assertThat(outcomes(warehouse(standby).status().tables(), status -> status.rpo().orElseThrow()))
        .containsExactly("orders=PT1H", "stock=PT0S");
  }

  @Test
  void thoseFourStillSeeEveryChangeThatMatters() throws IOException {
    backup().copy();
    Site copy = in(standby, "stock");
    copy.lose(1);
    assertThat(outcomes(warehouse(copy).status().tables(), TableStatus::isOk))
        .containsExactly(".=false");
    orders.edit(1, text -> text.replace("WRITE", "WROTE"));
    orders.recovery().accept(1);
    backup().copy();
    assertThat(copy.ids()).containsExactly(3L);
    assertThat(in(standby, "sales/São 100%/orders").log().commitFile(1))
        .hasSameBinaryContentAs(orders.log().commitFile(1));
    copy.recovery().promote();
    assertThat(outcomes(backup().copy(), CopyReport::version))
        .containsExactly("orders=2", "stock=REPLICA_DIVERGED");
  }

  @Test
  void followingPicksUpCommitsAndNewTablesAndSaysWhatVanished() {
    List<String> heard = new ArrayList<>();
    int[] rounds = {0};
    backup()
        .follow(
            Duration.ofMillis(5),
            news -> {
              for (String outcome : outcomes(news, CopyReport::version)) {
                heard.add(outcome);
                if (outcome.equals("stock=1")) {
                  stock.append(5);
                } else if (outcome.equals("stock=2")) {
                  assertThat(
                          lake.sibling("late")
                              .create()
                              .root()
                              .toFile()
                              .renameTo(lake.root().resolve("late").toFile()))
                      .isTrue();
                  assertThat(stock.root().toFile().renameTo(dir.resolve("gone").toFile())).isTrue();
                }
              }
              return !heard.containsAll(List.of("late=0", "stock=NOT_A_TABLE", "orders=2"))
                  && ++rounds[0] < 10_000;
            });
    assertThat(heard).contains("late=0", "stock=NOT_A_TABLE", "orders=2");
    assertThat(in(standby, "stock").ids()).containsExactly(3L, 5L);
  }

  @Test
  void noTableIsPromotedWhileOneIsDamaged() throws IOException {
    backup().copy();
    Files.delete(in(standby, "stock").addedBy(1));
    assertThat(outcomes(warehouse(standby).promote(), PromotionReport::version))
        .containsExactly("orders=UNSAFE_OPERATION", "stock=CORRUPT_DATA");
    assertThat(
            outcomes(
                warehouse(standby).status().tables(), status -> status.replicaOf().isPresent()))
        .containsExactly("orders=true", "stock=true");
    assertThat(
            outcomes(warehouse(standby).promoteDespiteDamage(), report -> report.findings().size()))
        .containsExactly("orders=0", "stock=1");
    assertThat(outcomes(warehouse(standby).promote(), report -> report.promotedFrom().isPresent()))
        .containsExactly("orders=false", "stock=false");
  }

  @Test
  void whatCannotBeToldIsNotOk() throws IOException {
    backup().copy();
    pass(Duration.ofMinutes(20));
    assertThat(warehouse(standby).status(Duration.ofMinutes(20)).isOk()).isTrue();
    assertThat(warehouse(standby).status(Duration.ofMinutes(19)).isOk()).isFalse();
    assertThat(
            Warehouse.at(
                    standby.root().toString(),
                    lake.options().withConf("tidelog.maxClockSkewMillis", "1"))
                .status(Duration.ofMinutes(20))
                .isOk())
        .isFalse();
    assertThat(warehouse(lake).status().isOk()).isTrue();
    assertThat(warehouse(lake).status(Duration.ofDays(1)).isOk()).as("the wrong folder").isFalse();
    Files.writeString(standby.root().resolve("stock/_tidelog/current.json"), "{torn");
    assertThat(warehouse(standby).status().toPrometheus())
        .contains("tidelog_rpo_seconds{table=\"stock\"} +Inf\n", "orders\"} 1200.000\n");
    pass(Duration.ofHours(-1));
    assertThat(outcomes(warehouse(standby).status().tables(), TableStatus::rpo))
        .containsExactly("orders=Optional.empty", "stock=Optional.empty");
  }

  @Test
  void aCopyOfAReplicaIsNoMoreCurrentThanThatReplica() {
    backup().copy();
    pass(Duration.ofHours(3));
    Site third = lake.sibling("third");
    for (int round = 0; round < 2; round++) {
      standby.to(third).recursively().copy();
      assertThat(outcomes(warehouse(third).status().tables(), status -> status.rpo().orElseThrow()))
          .containsExactly("orders=PT3H", "stock=PT3H");
    }
  }

  @Test
  void aRestoreHasEachTableAsItWasAndLeavesLaterOnesOut() throws IOException {
    Instant then = lake.clock().instant().plusSeconds(1);
    orders.append(4, 6).edit(4, text -> "{torn");
    in(lake, "late").create();
    Site restored = lake.sibling("then");
    for (int run = 0; run < 2; run++) {
      assertThat(outcomes(lake.to(restored).asOf(then).recursively().copy(), CopyReport::version))
          .containsExactly("orders=2", "stock=1");
    }
    assertThat(restored.root().resolve("late")).doesNotExist();
    Site copy = in(restored, "sales/São 100%/orders");
    assertThat(copy.viewAt(1)).isEqualTo(orders.viewAt(1));
    assertThat(copy.append(7).ids()).containsExactly(1L, 2L, 7L);
    assertRefused(ErrorCode.TABLE_EXISTS, () -> orders.to(copy).asOf(then).copy());
    assertRefused(
        ErrorCode.TIME_BEFORE_EARLIEST,
        () -> in(lake, "late").to(lake.sibling("no")).asOf(then).copy());
  }

  @Test
  void aRestoreRefusesWhatItCannotKnowOrHave() {
    backup().copy();
    Instant current = lake.clock().instant();
    pass(Duration.ofHours(1));
    Site target = lake.sibling("then");
    assertRefused(
        ErrorCode.TIME_AFTER_LATEST,
        () -> in(standby, "stock").to(target).asOf(current.plusMillis(1)).copy());
    assertRefused(
        ErrorCode.TIME_AFTER_LATEST,
        () -> stock.to(target).asOf(current.plus(Duration.ofHours(2))).copy());
    assertRefused(
        ErrorCode.TABLE_EXISTS, () -> stock.to(in(standby, "stock")).asOf(current).copy());
    stock.delete(3).vacuum();
    assertRefused(ErrorCode.VERSION_UNAVAILABLE, () -> stock.to(target).asOf(current).copy());
    assertThat(target.root()).doesNotExist();
  }

  @Test
  void aFinalCutOutlastsASlowWriter() {
    pass(Duration.ofMinutes(10));
    Instant instant = lake.clock().instant();
    Cut open = Cut.parse(warehouse(lake).cut(instant).toJson());
    assertThat(open.isFinal()).isFalse();
    Site slow = new Site(stock.root(), new ManualClock(instant.minusSeconds(300)));
    slow.append(5);
    Cut closed = warehouse(lake).makeFinal(open);
    slow.append(7);
    assertThat(List.of(open.versionOf("stock"), closed.versionOf("stock")))
        .containsExactly(OptionalLong.of(1), OptionalLong.of(2));
    assertThat(warehouse(lake).cut(instant))
        .isEqualTo(closed)
        .isEqualTo(Cut.parse(closed.toJson()))
        .matches(Cut::isFinal);
    assertThat(stock.recovery().check(Depth.CONTENT).findings()).isEmpty();

    Site restored = lake.sibling("then");
    lake.to(restored).recursively().asOf(open).copy();
    assertThat(in(restored, "stock").ids()).containsExactly(3L);
    assertRefused(
        ErrorCode.INVALID_INPUT,
        () -> Cut.parse(closed.toJson().replace("\"formatVersion\":1", "\"formatVersion\":2")));
  }

  @Test
  void swappedFoldersDoNotBringADroppedTableBack() throws IOException {
    backup().copy();
    Files.move(stock.root(), dir.resolve("dropped"));
    Map<String, String> before = lake.contents();
    WarehouseReplication swapped = standby.to(lake).recursively();

    assertThat(outcomes(swapped.copy(), CopyReport::version))
        .containsExactly("orders=UNSAFE_OPERATION", "stock=UNSAFE_OPERATION");
    List<String> heard = new ArrayList<>();
    swapped.follow(
        Duration.ofMillis(5),
        news -> {
          heard.addAll(outcomes(news, CopyReport::version));
          return heard.size() < 2;
        });
    assertThat(heard).containsOnly("orders=UNSAFE_OPERATION", "stock=UNSAFE_OPERATION");
    assertThat(lake.contents()).isEqualTo(before);
  }

  @Test
  void aLostWarehouseIsFilledAgainFromItsReplicaAlsoInTwoRuns() throws IOException {
    backup().copy();
    Instant then = lake.clock().instant();
    Files.move(lake.root(), dir.resolve("lost"));
    in(standby, "stock").to(stock).asOf(then).copy();

    assertThat(outcomes(standby.to(lake).asOf(then).recursively().copy(), CopyReport::version))
        .containsExactly("orders=2", "stock=1");
  }

  @Test
  void noReplicaIsMadeInsideATable() throws IOException {
    Site other = lake.sibling("other").create().append(9);
    Map<String, String> before = other.contents();
    WarehouseReplication mistaken = lake.to(other).recursively();
    for (WarehouseReplication each :
        List.of(mistaken, mistaken.asOf(warehouse(lake).cut(lake.clock().instant())))) {
      assertThat(outcomes(each.copy(), CopyReport::version))
          .containsExactly("orders=UNSAFE_OPERATION", "stock=UNSAFE_OPERATION");
    }
    assertThat(other.contents()).isEqualTo(before);

    // A table gives way to a folder of tables, and its replica is kept.
    backup().copy();
    Files.move(stock.root(), dir.resolve("dropped"));
    in(lake, "stock/eu").create();
    assertThat(outcomes(backup().copy(), CopyReport::version))
        .containsExactly("orders=2", "stock=NOT_A_TABLE", "eu=UNSAFE_OPERATION");
    assertThat(standby.root().resolve("stock/eu")).doesNotExist();
  }

  @Test
  void theReplicaOfAnotherWarehouseIsNotOfferedAsARepair() {
    backup().copy();
    Site second = lake.sibling("second");
    in(second, "users").create();

    assertThat(second.to(standby).recursively().copy().get(1).failure().orElseThrow())
        .hasMessageContainingAll("was copied from", "/lake/stock")
        .hasMessageNotContaining("repairFrom");
  }

  @Test
  void aTableInsideAnotherIsNotOkUntilItIsCopiedByItsOwnPath() {
    Site inner = in(lake, "stock/archive/inner").create().append(8);
    in(inner, "innermost").create();
    backup().copy();

    assertThat(outcomes(backup().verify(Depth.SIZE), VerifyReport::isOk))
        .containsExactly("orders=true", "stock=true", "inner=false", "innermost=false");
    inner.to(in(standby, "stock/archive/inner")).copy();
    assertThat(outcomes(backup().verify(Depth.SIZE), VerifyReport::isOk))
        .containsExactly("orders=true", "stock=true", "inner=true", "innermost=false");
  }

  @Test
  void anotherEnginesCommitToAReplicaVouchesForNoInstant() throws IOException {
    backup().copy();
    Instant current = lake.clock().instant();
    Instant missed = stock.append(5).clock().instant();
    pass(Duration.ofHours(1));
    Site copy = in(standby, "stock");
    Files.writeString(
        copy.log().commitFile(2),
        "{\"commitInfo\":{\"inCommitTimestamp\":" + lake.clock().millis() + "}}\n");
    Site target = lake.sibling("then");

    assertRefused(ErrorCode.TIME_AFTER_LATEST, () -> copy.to(target).asOf(missed).copy());
    assertRefused(
        ErrorCode.REPLICA_DIVERGED, () -> copy.to(target).asOf(lake.clock().instant()).copy());
    assertThat(copy.to(target).asOf(current).copy().version()).isEqualTo(1);
  }

  @Test
  void aRestoreToBeforeEveryTableIsRefused() {
    assertRefused(
        ErrorCode.TIME_BEFORE_EARLIEST,
        () -> lake.to(standby).asOf(Instant.EPOCH).recursively().copy());
  }

  @Test
  void afterAMonthsOutageNoInstantInTheGapIsRestored() {
    backup().copy();
    Instant before = lake.clock().instant();
    Instant missed = stock.append(5).clock().instant();
    stock.append(6, 7, 8, 9);
    pass(Duration.ofDays(40));
    stock.append(10).change(table -> Maintenance.of(table).cleanup());
    assertThat(warehouse(standby).status(Duration.ofDays(30)).isOk()).isFalse();

    assertThat(outcomes(backup().copy(), CopyReport::version))
        .containsExactly("orders=2", "stock=7");
    assertThat(warehouse(standby).status(Duration.ZERO).isOk()).isTrue();
    Site copy = in(standby, "stock");
    Site target = lake.sibling("then");
    assertRefused(ErrorCode.VERSION_UNAVAILABLE, () -> copy.to(target).asOf(missed).copy());
    assertThat(target.root()).doesNotExist();
    copy.to(target).asOf(before).copy();
    assertThat(target.ids()).containsExactly(3L);
    copy.to(lake.sibling("now")).asOf(lake.clock().instant()).copy();
    assertThat(lake.sibling("now").ids()).isEqualTo(stock.ids());
  }

  @Test
  void aPromotionThatDiedAfterItsManifestLiftsAppendOnlyWhenRunAgain() throws IOException {
    lake.to(standby).withAppendOnly().recursively().copy();
    Path rule = standby.root().resolve("stock/_tidelog/append-only.json");
    String text = Files.readString(rule);
    warehouse(standby).promote();
    Files.writeString(rule, text);

    warehouse(standby).promote().forEach(TableResult::orElseThrow);
    assertThat(rule).doesNotExist();
  }

  @Test
  void aRunnerFindsTheSameTables() {
    AtomicInteger shipped = new AtomicInteger();
    assertThat(warehouse(lake).withRunner(CopyTest.cluster(shipped)).tables())
        .containsExactly("sales/São 100%/orders", "stock");
    assertThat(shipped).hasValue(1);
  }
}
