package io.linekeeper.local.consumer;

import io.linekeeper.local.e2e.Cluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Makes Kafka compact a topic within seconds. */
final class Cleaner {
  private Cleaner() {}

  static void hurry(Cluster cluster, String topic, long tombstoneMs) throws Exception {
    Map<String, String> settings =
        Map.of(
            "cleanup.policy", "compact",
            "min.compaction.lag.ms", "0",
            "max.compaction.lag.ms", "500",
            "min.cleanable.dirty.ratio", "0.01",
            "delete.retention.ms", String.valueOf(tombstoneMs));
    List<AlterConfigOp> changes =
        settings.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    try (Admin admin = cluster.admin()) {
      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      admin.incrementalAlterConfigs(Map.of(resource, changes)).all().get();
    }
  }
}
