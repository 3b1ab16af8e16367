package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.source.connection.AccountBudget;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.connectors.source.connection.DriverEnvironment;
import io.linekeeper.connectors.source.connection.EventQueue;
import io.linekeeper.connectors.source.transport.HttpTransport;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.schema.state.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.metrics.MetricGroup;

/**
 * One reader's connections to the providers, with their HTTP and Kafka clients, budgets and
 * metrics.
 */
final class LiveSplitRunners implements SplitRunners {
  private final List<Feed> feeds;
  private final TopicAccess.Clients topics;
  private final MetricGroup metrics;
  private final Transport transport = new HttpTransport();
  private final Map<String, AccountBudget> budgets = new HashMap<>();

  LiveSplitRunners(List<Feed> feeds, TopicAccess.Factory topics, MetricGroup metrics) {
    this.feeds = feeds;
    this.topics = topics.forSubtask();
    this.metrics = metrics;
  }

  @Override
  public SplitRunner start(Feed feed, Connection connection, Split split, Runnable onAvailable) {
    String account = feed.settings().account();
    AccountBudget budget =
        budgets.computeIfAbsent(
            account,
            unused ->
                new AccountBudget(
                    feeds.stream()
                        .map(Feed::settings)
                        .filter(other -> other.account().equals(account))
                        .toList()));
    MetricGroup group =
        metrics.addGroup("feed", feed.name()).addGroup("connection", connection.name());
    ConnectionDriver driver =
        new ConnectionDriver(
            feed,
            connection,
            split,
            new DriverEnvironment(
                transport,
                System::currentTimeMillis,
                new Random(),
                feed.settings()::readApiKey,
                budget,
                new MetricCounters(group),
                DriverEnvironment.QUEUE_BYTES,
                EventQueue::awaitRoom));
    driver.queue().onAvailable(onAvailable);
    group.gauge("queueBytes", driver.queue()::bytes);
    if (budget.perMonth() != FeedSettings.UNLIMITED) {
      group.gauge("budget", budget::perMonth);
      group.gauge("budgetLeftToday", () -> budget.leftToday(System.currentTimeMillis()));
      group.gauge("budgetLeft", () -> budget.leftThisMonth(System.currentTimeMillis()));
    }
    SplitRunner runner =
        new LiveSplitRunner(split, driver, () -> topics.open(feed, split, driver), onAvailable);
    runner.start();
    return runner;
  }

  @Override
  public void close() {
    try {
      transport.close();
    } finally {
      topics.close();
    }
  }
}
