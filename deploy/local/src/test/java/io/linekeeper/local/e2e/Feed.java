package io.linekeeper.local.e2e;

import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.kafka.RepairRecords;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.server.HostedProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;

/** One feed of a scenario's configuration. */
public record Feed(
    Scenario scenario,
    String name,
    Route route,
    List<String> channels,
    Path keyFile,
    Map<String, Object> keys) {
  /** Sets a key for later submissions. */
  public Feed with(String key, Object value) {
    keys.put(key, value);
    return this;
  }

  public HostedProvider<SimulatedProvider> provider() {
    return scenario.simulator().provider(route.provider());
  }

  /** What its provider has been asked, oldest first. */
  public List<Request> requests() {
    return provider().requests().stream().map(SimulatedProvider.Received::request).toList();
  }

  public List<Request> streamRequests() {
    return requests().stream().filter(route::opensStream).toList();
  }

  /** Asks as {@code linekeeper resync} does. */
  public void resync() throws Exception {
    KafkaSettings kafka = scenario.config().kafka();
    try (KafkaProducer<byte[], byte[]> producer = Sinks.producer(kafka)) {
      producer.send(Sinks.record(RepairRecords.resync(name, new Topics(kafka)))).get();
    }
  }

  /** The first channel's topic. */
  public Mirror mirror() {
    return mirror(channels.get(0));
  }

  public Mirror mirror(String channel) {
    return new Mirror(this, channel);
  }

  public List<Mirror> mirrors() {
    return channels.stream().map(this::mirror).toList();
  }
}
