package io.linekeeper.job.supervisor;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;

/**
 * What the supervisor needs to know of a data topic.
 *
 * @param provider empty for a topic that has left the configuration
 * @param repairable false for a channel with neither snapshot nor REST, where no gap could close
 */
public record SupervisedTopic(String provider, long checkpointIntervalMs, boolean repairable) {
  public static SupervisedTopic of(JobConfig config, TopicId topic) {
    long checkpointIntervalMs = config.checkpointInterval().toMillis();
    for (Feed feed : config.feeds()) {
      for (Connection connection : feed.connections()) {
        if (feed.name().equals(topic.feed()) && connection.channels().contains(topic.channel())) {
          return new SupervisedTopic(
              feed.provider(), checkpointIntervalMs, connection.repairable(topic.channel()));
        }
      }
    }
    return new SupervisedTopic("", checkpointIntervalMs, false);
  }
}
