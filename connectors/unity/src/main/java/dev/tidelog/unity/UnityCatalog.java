package dev.tidelog.unity;

import dev.tidelog.catalog.Catalog;
import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * A Unity Catalog server, whose tables have names such as {@code main.sales.orders}. It is
 * immutable and thread-safe, and needs no closing.
 *
 * <pre>{@code
 * Catalog catalog = UnityCatalog.at("https://unity.example.com").withToken(() -> token);
 * Table orders = Table.open("main.sales.orders", TableOptions.defaults().withCatalog(catalog));
 * }</pre>
 *
 * <p>The table's files are reached with the options' own credentials for the store.
 */
public final class UnityCatalog implements Catalog {
  private final DeltaApi api;

  private UnityCatalog(DeltaApi api) {
    this.api = api;
  }

  /** Names a server by its {@code http} or {@code https} URL. This makes no request. */
  public static UnityCatalog at(String url) {
    return new UnityCatalog(DeltaApi.at(url));
  }

  /** Returns a copy that sends a bearer token. It asks for the token before each request. */
  public UnityCatalog withToken(Supplier<String> token) {
    return new UnityCatalog(api.withToken(token));
  }

  /** Returns a copy that waits this long for each reply. The default is 30 seconds. */
  public UnityCatalog withTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The catalog's timeout cannot be " + timeout + ". Give a positive one.");
    }
    return new UnityCatalog(api.withTimeout(timeout));
  }

  /** Tells whether text is three parts between dots, with no slash, colon or blank. */
  @Override
  public boolean isName(String text) {
    return TableName.parse(text).isPresent();
  }

  @Override
  public CatalogTable open(String name) {
    return UnityTable.open(api, TableName.of(name));
  }

  @Override
  public CatalogTable reserve(String name) {
    return UnityTable.reserve(api, TableName.of(name));
  }

  @Override
  public String toString() {
    return api.toString();
  }
}
