package dev.tidelog.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker and its controller in this JVM, on loopback. */
final class Broker implements AutoCloseable {
  private final String address;
  private final KafkaRaftServer server;

  Broker(Path folder) throws IOException {
    String controller;
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket other = new ServerSocket(0, 1, one.getInetAddress())) {
      address = "127.0.0.1:" + one.getLocalPort();
      controller = "127.0.0.1:" + other.getLocalPort();
    }
    Path settings =
        Files.writeString(
            folder.resolve("server.properties"),
"""
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
advertised.listeners=PLAINTEXT://%1$s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%2$s
log.dirs=%3$s
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=2097152
"""
                .formatted(address, controller, folder.resolve("kafka")));
    String[] format = {
      "format", "--cluster-id=" + Uuid.randomUuid(), "--config", settings.toString()
    };
    assertThat(StorageTool.execute(format, System.out)).isZero();
    server =
        new KafkaRaftServer(
            KafkaConfig.fromProps(Utils.loadProps(settings.toString())), Time.SYSTEM);
    server.startup();
  }

  Map<String, Object> clientSettings() {
    return Map.of("bootstrap.servers", address, "enable.metrics.push", false);
  }

  String address() {
    return address;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
