package dev.tidelog.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KafkaToTableTest {
  private static final int PARTITIONS = 3;

  @TempDir Path folder;
  private long sent;
  private final List<Process> started = new ArrayList<>();

  @Test
  @Timeout(600)
  void everyMessageIsWrittenOnceThroughKills() throws Exception {
    try (Broker broker = new Broker(folder);
        Admin admin = Admin.create(broker.clientSettings());
        KafkaProducer<String, String> producer =
            new KafkaProducer<>(
                broker.clientSettings(), new StringSerializer(), new StringSerializer());
        Table table =
            Table.create(
                folder.resolve("orders").toString(),
                Schema.parse("order_id long not null, price decimal(6,2), at timestamp"))) {
      admin.createTopics(List.of(new NewTopic("orders", PARTITIONS, (short) 1))).all().get();
      for (String bad : List.of("not JSON", "{\"price\": 1}", "{\"orderId\": \"x\"}")) {
        producer.send(new ProducerRecord<>("orders", 0, null, bad)).get();
      }
      try {
        for (int kill = 0; kill < 3; kill++) {
          Process consumer = start(broker);
          long before = table.latest().version();
          sendUntil(producer, consumer, () -> table.latest().version() > before);
          // One kill comes right after a commit, one among buffered rows, and one as a new file
          // appears.
          long more = sent + 300;
          long files = filesOnDisk();
          sendUntil(
              producer,
              consumer,
              List.<BooleanSupplier>of(() -> true, () -> sent >= more, () -> filesOnDisk() > files)
                  .get(kill));
          assertThat(consumer.destroyForcibly().waitFor()).isEqualTo(128 + 9);
          assertThat(ids(table)).isNotEmpty().doesNotHaveDuplicates();
        }
        producer.flush();
        assertThat(ids(table)).hasSizeLessThan((int) sent);
        Process consumer = start(broker);
        while (ids(table).size() < sent) {
          requireAlive(consumer);
          Thread.sleep(200);
        }
        consumer.destroy();
        consumer.waitFor();
      } finally {
        started.forEach(Process::destroyForcibly);
      }
      assertThat(ids(table)).isEqualTo(LongStream.range(0, sent).boxed().toList());
      assertThat(output())
          .contains(
              "Skipped offset 0 of orders-0",
              "Skipped offset 1 of orders-0",
              "Skipped offset 2 of orders-0")
          .containsPattern("DEBUG dev.tidelog - Committed version \\d+ of .*orders at .*WRITE");
    }
  }

  private void sendUntil(
      KafkaProducer<String, String> producer, Process consumer, BooleanSupplier done)
      throws Exception {
    do {
      requireAlive(consumer);
      Thread.sleep(5);
      for (int i = 0; i < 10; i++, sent++) {
        var unused =
            producer.send(
                new ProducerRecord<>(
                    "orders",
                    (int) (sent % PARTITIONS),
                    null,
                    "{\"orderId\": "
                        + sent
                        + ", \"price\": 9.95, \"at\": \"2025-06-01T08:00:00Z\"}"));
      }
    } while (!done.getAsBoolean());
  }

  private Process start(Broker broker) throws IOException {
    Process consumer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KafkaToTable.class.getName(),
                broker.address(),
                "orders",
                folder.resolve("orders").toString(),
                "one")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("output").toFile()))
            .start();
    started.add(consumer);
    return consumer;
  }

  private void requireAlive(Process consumer) throws IOException {
    if (!consumer.isAlive()) {
      throw new AssertionError("The consumer has ended: " + output());
    }
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("output"));
  }

  private long filesOnDisk() {
    return Objects.requireNonNull(folder.resolve("orders").toFile().list()).length;
  }

  private static List<Long> ids(Table table) {
    try (Stream<Row> rows = table.latest().scan().select("order_id").rows().stream()) {
      return rows.map(row -> row.getLong(0)).sorted().toList();
    }
  }
}
