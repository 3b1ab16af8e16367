package io.linekeeper.local.board;

import io.linekeeper.client.Trust.State;
import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.client.prices.HeldPrice;
import io.linekeeper.client.prices.PriceMapping;
import io.linekeeper.client.prices.PriceMappings;
import io.linekeeper.client.prices.PriceTable;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The prices of all the feeds that have some, and the grid that a query makes of them. */
final class Odds {
  /** The follower's news goes to this, which reads each topic by its status's provider. */
  final PriceTable table;

  private record Priced(View.Tab tab, Watch watch, String provider, PriceIndex index) {}

  private final List<String> feeds;

  /** By the name of the topic of prices. */
  private final Map<String, Priced> priced = new LinkedHashMap<>();

  /**
   * @param watches by topic name
   */
  Odds(JobConfig config, BookOverrides books, Map<String, Watch> watches) {
    Topics topics = new Topics(config.kafka());
    List<String> held = new ArrayList<>();
    for (Feed feed : config.feeds()) {
      PriceMapping mapping = PriceMappings.find(feed.provider());
      String topic =
          mapping == null ? "" : topics.data(new TopicId(feed.name(), mapping.priceChannel()));
      Watch watch = watches.get(topic);
      if (watch != null) {
        List<TopicId> used =
            feed.topics().stream()
                .filter(id -> PriceMappings.use(feed.provider(), id.channel()))
                .toList();
        used.forEach(id -> held.add(topics.data(id)));
        View.Tab tab = new View.Tab(feed.name(), used.stream().map(TopicId::toString).toList());
        priced.put(topic, new Priced(tab, watch, feed.provider(), new PriceIndex()));
      }
    }
    feeds = config.feeds().stream().map(Feed::name).toList();
    table = new PriceTable(held, books, this::put);
  }

  View.Grid view(Query query, long nowMs) {
    List<Priced> chosen =
        priced.values().stream()
            .filter(one -> query.feed().isEmpty() || query.feed().equals(one.tab.id()))
            .toList();
    View.Page page =
        new GridPage(
                chosen.stream().map(Priced::index).toList(),
                query,
                held -> table.standing(held, nowMs),
                held -> table.trust(held.row().topic()).isStale(held.row()))
            .view();
    return new View.Grid(
        query.feed(),
        priced.values().stream().map(Priced::tab).toList(),
        chosen.stream().flatMap(one -> one.tab.topics().stream()).toList(),
        chosen.isEmpty() ? whyNoFeed(query.feed()) : whyNoGame(chosen, page.prices(), nowMs),
        page);
  }

  private void put(String topic, String key, @Nullable HeldPrice price) {
    Priced one = priced.get(topic);
    if (one != null) {
      one.index.put(key, price);
    }
  }

  private String whyNoFeed(String feed) {
    if (feed.isEmpty()) {
      return "No feed has prices: they come from SharpAPI’s odds and Unabated’s lines.";
    }
    return "The address names the feed “%s”, which %s.%s"
        .formatted(
            feed,
            feeds.contains(feed) ? "has no prices" : "is not in the board’s configuration",
            priced.isEmpty() ? "" : " Choose another above.");
  }

  /** Only a live topic shows that there is none. */
  private static String whyNoGame(List<Priced> chosen, int prices, long nowMs) {
    if (chosen.stream().anyMatch(one -> one.watch.state(nowMs) == State.READING)) {
      return "Reading the prices…";
    }
    if (chosen.stream().anyMatch(one -> one.watch.state(nowMs) != State.LIVE)) {
      return prices == 0
          ? "The prices are not known yet."
          : "No game matches this market and search, but some prices may be missing.";
    }
    if (prices > 0) {
      return "No game matches this market and search.";
    }
    return chosen.stream().allMatch(one -> one.provider.equals(one.watch.status().provider()))
        ? "There are no prices."
        : "The status does not name the feed’s provider, so its rows cannot be read. Run the job from this release and configuration.";
  }
}
