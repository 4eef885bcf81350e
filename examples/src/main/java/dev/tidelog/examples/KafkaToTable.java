package dev.tidelog.examples;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidelog.MapRows;
import dev.tidelog.Sink;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.logging.LoggingMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends a topic's JSON objects to a table, each exactly once. The table holds the offsets, and
 * Kafka only shares the partitions out among the running instances.
 */
public final class KafkaToTable implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaToTable.class);
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final TypeReference<Map<String, Object>> OBJECT = new TypeReference<>() {};

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Sink sink;

  private KafkaToTable(KafkaConsumer<byte[], byte[]> consumer, Sink sink) {
    this.consumer = consumer;
    this.sink = sink;
  }

  /** Runs until the process is stopped. After a failure it exits, and a restart resumes. */
  public static void main(String[] arguments) {
    if (arguments.length != 4) {
      System.err.println(
          "Give BROKERS TOPIC TABLE INSTANCE, where INSTANCE is a name for this process.");
      System.exit(2);
    }
    MeterRegistry metrics = new LoggingMeterRegistry();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    try (Table table =
            Table.open(
                arguments[2],
                TableOptions.defaults().withListener(new TableMetrics(metrics, arguments[1])));
        Sink sink =
            table
                .sink("kafka")
                .onBadRow((partition, offset, row, refusal) -> skip(partition, offset, refusal))
                .open();
        KafkaConsumer<byte[], byte[]> consumer =
            connect(arguments[0], "tidelog-" + table.latest().tableId(), arguments[3])) {
      metrics.gauge("tidelog.sink.bytes", sink, Sink::bufferedBytes);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    consumer.wakeup();
                    ended.join();
                  }));
      new KafkaToTable(consumer, sink).run(arguments[1]);
    } finally {
      metrics.close();
      ended.complete(null);
    }
  }

  private static KafkaConsumer<byte[], byte[]> connect(
      String brokers, String group, String instance) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", brokers);
    settings.put("group.id", group);
    // A restart under the same name gets its partitions back at once.
    settings.put("group.instance.id", instance);
    settings.put("enable.auto.commit", false);
    settings.put("enable.metrics.push", false);
    settings.put("isolation.level", "read_committed");
    // If Kafka has deleted messages that the table lacks, fail rather than jump over them.
    settings.put("auto.offset.reset", "none");
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private void run(String topic) {
    consumer.subscribe(List.of(topic), this);
    try {
      while (true) {
        for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofSeconds(1))) {
          String partition = name(new TopicPartition(message.topic(), message.partition()));
          sink.add(partition, message.offset(), parse(partition, message));
        }
      }
    } catch (WakeupException stopped) {
      sink.flush();
    }
  }

  /**
   * Returns a message's row. One that is a tombstone or cannot be read has none, and still counts.
   */
  private List<Row> parse(String partition, ConsumerRecord<byte[], byte[]> message) {
    try {
      Map<String, Object> object =
          message.value() == null ? null : JSON.readValue(message.value(), OBJECT);
      return object == null ? List.of() : List.of(MapRows.row(sink.schema(), object));
    } catch (IOException | TidelogException unreadable) {
      skip(partition, message.offset(), unreadable);
      return List.of();
    }
  }

  /** A service would send the message to a dead-letter topic here, and wait for that. */
  private static void skip(String partition, long offset, Exception why) {
    LOG.warn("Skipped offset {} of {}: {}", offset, partition, why.getMessage());
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      sink.resumeAt(name(partition))
          .ifPresentOrElse(
              offset -> consumer.seek(partition, offset),
              () -> consumer.seekToBeginning(List.of(partition)));
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    sink.flush();
  }

  private static String name(TopicPartition partition) {
    return partition.topic() + "-" + partition.partition();
  }
}
