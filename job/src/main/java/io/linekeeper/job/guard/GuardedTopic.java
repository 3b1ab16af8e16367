package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.TopicId;

/**
 * What the guard needs to know of a data topic: its rules, and where its records and rejects go.
 *
 * @param repairable false where no scan could settle a doubt
 */
public record GuardedTopic(
    TopicId id, RowRules rules, boolean repairable, String name, String rejectsName) {
  GuardedTopic withRules(RowRules others) {
    return new GuardedTopic(id, others, repairable, name, rejectsName);
  }

  public static GuardedTopic of(Feed feed, TopicId id, String name, String rejectsName) {
    boolean repairable =
        feed.connections().stream()
            .anyMatch(
                connection ->
                    connection.channels().contains(id.channel())
                        && connection.repairable(id.channel()));
    return new GuardedTopic(id, feed.rules(id.channel()), repairable, name, rejectsName);
  }
}
