package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.recovery.attest.Ed25519;
import dev.tidelog.internal.recovery.attest.Inventory;
import dev.tidelog.internal.recovery.attest.InventoryCheck;
import dev.tidelog.internal.recovery.attest.InventoryTaker;
import dev.tidelog.internal.recovery.attest.SignedStatement;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.TableResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Evidence of what a table, or each table of a warehouse, held at one moment: every retained
 * commit, its time, and the content of every live file. Sign it, and keep it where the table's
 * writers cannot reach it. A later check then shows any change to that past, by any engine.
 *
 * <pre>{@code
 * Attestation.of("/data/sales").sign(Attestation.privateKey(pem), out);
 * Attestation proof = Attestation.read(in, Attestation.publicKey(publicPem));
 * boolean unchanged = proof.check("/data/sales", Depth.SIZE).isOk();
 * }</pre>
 */
public final class Attestation {
  private final SignedStatement statement;
  private final List<TableResult<Attested>> tables;

  private Attestation(Instant time, List<TableResult<Inventory>> results) {
    SortedMap<String, Inventory> inventories = new TreeMap<>();
    results.forEach(
        result ->
            result.value().ifPresent(inventory -> inventories.put(result.table(), inventory)));
    this.statement = new SignedStatement(time, inventories);
    this.tables = results.stream().map(result -> result.map(Attested::new)).toList();
  }

  /**
   * Reads every commit and every live file of a table, and changes nothing. A damaged table is
   * refused.
   */
  public static Attestation of(String location) {
    return of(location, TableOptions.defaults());
  }

  /** Does the same, with the options under which the table is opened. */
  public static Attestation of(String location, TableOptions options) {
    Inventory inventory = take(location, options);
    return new Attestation(
        options.environment().clock().instant(),
        List.of(TableResult.of(SignedStatement.ALONE, () -> inventory)));
  }

  /**
   * Does the same for each table of a warehouse. One that fails is left out of the statement: see
   * {@link #tables}.
   */
  public static Attestation of(Warehouse warehouse) {
    List<TableResult<Inventory>> results =
        warehouse.run(table -> take(table.location(), table.options()));
    return new Attestation(warehouse.options().environment().clock().instant(), results);
  }

  /**
   * Reads what {@link #sign} wrote. It fails with {@code INVALID_INPUT} unless this key signed
   * exactly that.
   */
  public static Attestation read(InputStream in, PublicKey key) throws IOException {
    SignedStatement signed = SignedStatement.read(in, key);
    return new Attestation(
        signed.time(),
        signed.tables().entrySet().stream()
            .map(table -> TableResult.of(table.getKey(), table::getValue))
            .toList());
  }

  /** Parses an Ed25519 key as {@code openssl genpkey -algorithm ed25519} writes it. */
  public static PrivateKey privateKey(String pem) {
    return Ed25519.privateKey(pem);
  }

  /** Parses an Ed25519 key as {@code openssl pkey -pubout} writes it. */
  public static PublicKey publicKey(String pem) {
    return Ed25519.publicKey(pem);
  }

  /** Writes the attestation as JSON with an Ed25519 signature, and leaves the stream open. */
  public void sign(PrivateKey key, OutputStream out) throws IOException {
    statement.write(key, out);
  }

  /** Returns when it was made, by its maker's own clock. */
  public Instant time() {
    return statement.time().truncatedTo(ChronoUnit.MILLIS);
  }

  /** Returns the SHA-256 of the text that is signed, which covers all the rest. */
  public String digest() {
    return statement.digest();
  }

  /** Returns the tables by their paths below the warehouse, or the one table as {@code "."}. */
  public List<TableResult<Attested>> tables() {
    return tables;
  }

  /**
   * Checks a table as {@link Recovery#check} does, and holds it against this attestation. The
   * attested files are read in full at any depth but {@link Depth#LOG}. The table may be a copy of
   * the one that was attested. Of a warehouse's tables, that one is taken whose path ends the
   * location, or else whose id the table has.
   */
  public CheckReport check(String location, Depth depth) {
    return check(location, TableOptions.defaults(), depth);
  }

  /** Does the same, with the options under which the table is opened. */
  public CheckReport check(String location, TableOptions options, Depth depth) {
    try (TableContext table = options.context(location)) {
      return InventoryCheck.report(table, Optional.of(statement.inventoryFor(table)), depth);
    }
  }

  /**
   * Does the same for each table of a warehouse. An attested table that is gone has an error, and
   * one that came later a warning.
   */
  public List<TableResult<CheckReport>> check(Warehouse warehouse, Depth depth) {
    Function<String, CheckReport> check =
        name -> {
          try (TableContext table = warehouse.options().context(warehouse.locationOf(name))) {
            return InventoryCheck.report(
                table, Optional.ofNullable(statement.tables().get(name)), depth);
          }
        };
    SortedMap<String, TableResult<CheckReport>> results = new TreeMap<>();
    try {
      warehouse
          .run(table -> check.apply(table.name()))
          .forEach(result -> results.put(result.table(), result));
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.NOT_A_TABLE || statement.tables().isEmpty()) {
        throw e;
      }
    }
    statement
        .tables()
        .keySet()
        .forEach(
            name ->
                results.computeIfAbsent(
                    name, gone -> TableResult.of(name, () -> check.apply(name))));
    return List.copyOf(results.values());
  }

  private static Inventory take(String location, TableOptions options) {
    try (TableContext table = options.context(location)) {
      return InventoryTaker.take(table);
    }
  }

  /** What is attested of one table. */
  public static final class Attested {
    private final Inventory inventory;

    private Attested(Inventory inventory) {
      this.inventory = inventory;
    }

    /** Returns the version that was the latest. */
    public long version() {
      return inventory.version();
    }

    /** Returns the SHA-256 of the list of its commits and files. */
    public String digest() {
      return inventory.digest();
    }

    /** Returns how many commits are covered. */
    public int commits() {
      return inventory.commits().size();
    }

    /** Returns how many data and deletion vector files are covered. */
    public int files() {
      return inventory.files().size();
    }
  }
}
