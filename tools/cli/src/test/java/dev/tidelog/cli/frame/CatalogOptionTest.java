package dev.tidelog.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogOptionTest {
  @Test
  void aThreePartNameGoesToTheCatalogAndAPathDoesNot(@TempDir Path folder) throws IOException {
    Path table = folder.resolve("a.b.c");
    byte[] reply =
        "{\"metadata\": {\"table-uuid\": \"1\", \"location\": \"%s\"}}"
            .formatted(table.toUri())
            .getBytes(UTF_8);
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      Cli.ok("create", table, "--schema", "id long", "--catalog", url);
      Cli.ok("--catalog", url, "set", "main.sales.orders", "owner=sales");
      assertThat(Cli.json("describe", table).at("properties/owner")).isEqualTo("sales");
      assertThat(asked).singleElement().asString().endsWith("/main/schemas/sales/tables/orders");

      // The server gives every name this one table.
      Cli.ok("append", table, Files.writeString(folder.resolve("ids.csv"), "id\n1\n"));
      Cli.ok("--catalog", url, "sql", "UPDATE main.sales.orders SET id = 2");
      Cli.ok(
          "--catalog",
          url,
          "sql",
          "MERGE INTO main.sales.orders t USING main.sales.fresh s ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id + 1)");
      assertThat(asked.get(asked.size() - 1)).endsWith("/tables/fresh");
      assertThat(Cli.run("read", table, "--format", "csv").out().lines())
          .containsExactlyInAnyOrder("id", "2", "3");
      assertThat(Cli.refused("INVALID_INPUT", "sql", "DELETE FROM main.sales.orders"))
          .contains("--catalog");
    } finally {
      server.stop(0);
    }
  }
}
