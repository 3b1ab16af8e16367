package io.linekeeper.job.config;

import io.linekeeper.connectors.api.Feed;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;

/**
 * A whole configuration. It holds references to secrets, never one.
 *
 * @param flink the user's Flink options, by their dotted names
 */
public record JobConfig(KafkaSettings kafka, Map<String, String> flink, List<Feed> feeds)
    implements Serializable {

  private static final Duration DEFAULT_CHECKPOINT_INTERVAL = Duration.ofSeconds(2);

  public JobConfig {
    flink = Map.copyOf(flink);
    feeds = List.copyOf(feeds);
  }

  public Duration checkpointInterval() {
    return Configuration.fromMap(flink)
        .get(CheckpointingOptions.CHECKPOINTING_INTERVAL, DEFAULT_CHECKPOINT_INTERVAL);
  }

  public JobConfig withKafka(KafkaSettings other) {
    return new JobConfig(other, flink, feeds);
  }
}
