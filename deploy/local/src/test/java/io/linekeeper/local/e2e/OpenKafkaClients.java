package io.linekeeper.local.e2e;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsContext;
import org.apache.kafka.common.metrics.MetricsReporter;

/**
 * Counts a scenario's Kafka clients: each one makes a metrics reporter, and closes it with itself.
 */
public final class OpenKafkaClients implements MetricsReporter {
  private static final Set<OpenKafkaClients> OPEN = ConcurrentHashMap.newKeySet();

  private volatile String clientId = "";
  private volatile String namespace = "";

  static void countIn(Scenario scenario) {
    scenario.kafka(
        "properties",
        Map.of(
            "client.id", scenario.prefix(), "metric.reporters", OpenKafkaClients.class.getName()));
  }

  /** The kind of each of the scenario's open clients, such as {@code kafka.consumer}. */
  static List<String> of(Scenario scenario) {
    return OPEN.stream()
        .filter(client -> client.clientId.equals(scenario.prefix()))
        .map(client -> client.namespace)
        .toList();
  }

  @Override
  public void configure(Map<String, ?> configs) {
    clientId = String.valueOf(configs.get("client.id"));
  }

  @Override
  public void contextChange(MetricsContext context) {
    namespace = context.contextLabels().get(MetricsContext.NAMESPACE);
    OPEN.add(this);
  }

  @Override
  public void close() {
    OPEN.remove(this);
  }

  @Override
  public void init(List<KafkaMetric> metrics) {}

  @Override
  public void metricChange(KafkaMetric metric) {}

  @Override
  public void metricRemoval(KafkaMetric metric) {}
}
