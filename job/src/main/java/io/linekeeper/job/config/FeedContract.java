package io.linekeeper.job.config;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import java.io.IOException;
import java.io.NotSerializableException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in a provider's {@link Feed} that would otherwise fail the running job. */
final class FeedContract {
  private FeedContract() {}

  /** What the provider did wrong and the next step, to follow its name; or null. */
  static @Nullable String breach(Feed feed, String feedName, String providerName)
      throws IOException {
    if (!feedName.equals(feed.name()) || !providerName.equals(feed.provider())) {
      return "made a feed with another name() or provider(); keep the names that it is given.";
    }
    List<Connection> connections = feed.connections();
    if (connections.isEmpty() || connections.stream().anyMatch(one -> one.channels().isEmpty())) {
      return "made a feed with no connection, or a connection with no channel; give it one.";
    }
    List<String> channels = feed.topics().stream().map(TopicId::channel).toList();
    String badConnection =
        badName("connection", connections.stream().map(Connection::name).toList());
    String badChannel = badName("channel", channels);
    if (badConnection != null || badChannel != null) {
      return badChannel != null ? badChannel : badConnection;
    }
    connections.forEach(one -> Objects.requireNonNull(one.fingerprint(), "fingerprint() is null"));
    channels.forEach(one -> Objects.requireNonNull(feed.rules(one), "rules() is null"));
    try {
      InstantiationUtil.serializeObject(feed);
    } catch (NotSerializableException e) {
      return "made a feed that holds a %s, which Flink cannot serialize; keep only settings in it."
          .formatted(e.getMessage());
    }
    return null;
  }

  private static @Nullable String badName(String kind, List<String> names) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (!FeedsSection.NAME.matcher(name).matches()) {
        return "has a %s %s, which cannot be part of a topic's name; %s"
            .formatted(kind, Spelling.quote(name), FeedsSection.NAME_RULE);
      }
      if (!seen.add(name)) {
        return "has two %ss called %s; give each a name of its own.".formatted(kind, name);
      }
    }
    return null;
  }
}
