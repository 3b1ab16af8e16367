package io.linekeeper.sql;

import static io.linekeeper.sql.Column.decimal;
import static io.linekeeper.sql.Column.flag;
import static io.linekeeper.sql.Column.text;
import static io.linekeeper.sql.Column.time;
import static io.linekeeper.sql.Column.whole;
import static java.util.stream.Collectors.groupingBy;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Trust;
import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.client.prices.MissingChannel;
import io.linekeeper.client.prices.Price;
import io.linekeeper.client.prices.TrustedPrices;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** The neutral prices that may be acted on. */
final class PriceContent implements Content<Price> {
  @Override
  public void validate(ViewSettings settings) {
    try {
      BookOverrides.parse(settings.books());
    } catch (IllegalArgumentException e) {
      throw new ValidationException(e.getMessage(), e);
    }
    for (List<String> topics : byFeed(settings.topics()).values()) {
      if (topics.stream().map(PriceContent::withoutChannel).distinct().count() > 1) {
        throw new ValidationException(
            "A price is known by its feed's name, which %s share. Give each prefix a table."
                .formatted(topics));
      }
    }
  }

  @Override
  public View<Price> open(ViewSettings settings, Listener<Price> listener) {
    BookOverrides books = BookOverrides.parse(settings.books());
    return new PriceView(
        TrustedPrices.open(settings.kafka().values(), settings.topics(), books, listener),
        byFeed(settings.topics()));
  }

  @Override
  public String topicOrFeed() {
    return "feed";
  }

  @Override
  public RowKey keyOf(Price price) {
    return new RowKey(price.feed(), price.key());
  }

  @Override
  public double rankOf(Price price) {
    BigDecimal odds = price.decimal();
    return odds == null ? 0 : odds.doubleValue();
  }

  @Override
  public List<Column<Price>> ownColumns() {
    return List.of(
        text("provider", Price::provider),
        text("book", Price::book),
        text("bookKind", Price::bookKind),
        text("league", Price::league),
        text("eventId", Price::eventId),
        text("game", Price::game),
        time("startsAt", Price::startsAt),
        flag("inPlay", Price::inPlay),
        text("market", Price::market),
        text("period", Price::period),
        text("stat", Price::stat),
        text("subject", Price::subject),
        text("side", Price::side),
        decimal("line", Price::line),
        flag("main", Price::main),
        text("outcome", Price::outcome),
        whole("american", Price::american),
        decimal("decimal", Price::decimal),
        flag("feeIncluded", Price::feeIncluded),
        decimal("size", Price::size),
        text("sizeKind", Price::sizeKind),
        text("currency", Price::currency),
        flag("offerable", Price::offerable),
        time("expiresAt", Price::expiresAt),
        time("changedAt", Price::changedAt),
        text("sourceKey", Price::sourceKey),
        text("event", PriceContent::eventOf),
        flag("canBeBest", Price::canBeBest),
        text("awayName", price -> price.names().away()),
        text("homeName", price -> price.names().home()),
        text("playerName", price -> price.names().player()),
        text("bookName", price -> price.names().book()),
        text("marketName", price -> price.names().market()),
        text("selectionName", price -> price.names().selection()));
  }

  private static @Nullable String eventOf(Price price) {
    Price.Bet bet = price.bet();
    return bet == null ? null : bet.event();
  }

  private static Map<String, List<String>> byFeed(List<String> topics) {
    return topics.stream()
        .collect(groupingBy(topic -> withoutChannel(topic).replaceFirst(".*\\.", "")));
  }

  private static String withoutChannel(String topic) {
    return topic.replaceFirst("\\.[^.]*$", "");
  }

  private record PriceView(TrustedPrices prices, Map<String, List<String>> topicsByFeed)
      implements View<Price> {
    /** Only one of a feed's topics has prices. */
    @Override
    public @Nullable Price get(RowKey key) {
      for (String topic : topicsByFeed.getOrDefault(key.topicOrFeed(), List.of())) {
        Price price = prices.get(topic, key.key());
        if (price != null) {
          return price;
        }
      }
      return null;
    }

    @Override
    public Trust trust(String topic) {
      return prices.trust(topic);
    }

    @Override
    public List<String> check() throws InterruptedException {
      prices.awaitCaughtUp(Duration.ZERO);
      return prices.missingChannels().stream().map(MissingChannel::toString).toList();
    }

    @Override
    public void close() {
      prices.close();
    }
  }
}
