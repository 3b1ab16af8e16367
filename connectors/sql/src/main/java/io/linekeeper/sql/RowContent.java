package io.linekeeper.sql;

import static io.linekeeper.sql.Column.flag;
import static io.linekeeper.sql.Column.text;
import static io.linekeeper.sql.Column.time;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Row;
import io.linekeeper.client.Trust;
import io.linekeeper.client.TrustedRows;
import io.linekeeper.client.TrustedRows.Lapsed;
import java.time.Duration;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** The providers' trusted rows, without the prices that have lapsed. */
final class RowContent implements Content<Row> {
  @Override
  public void validate(ViewSettings settings) {
    if (!settings.books().isEmpty()) {
      throw new ValidationException("'books' is for prices. Set 'scan.content' = 'prices'.");
    }
  }

  @Override
  public View<Row> open(ViewSettings settings, Listener<Row> listener) {
    return new RowView(
        TrustedRows.open(settings.kafka().values(), settings.topics(), Lapsed.WITHDRAW, listener));
  }

  @Override
  public String topicOrFeed() {
    return "topic";
  }

  @Override
  public RowKey keyOf(Row row) {
    return new RowKey(row.topic(), row.key());
  }

  @Override
  public double rankOf(Row row) {
    return 0;
  }

  @Override
  public List<Column<Row>> ownColumns() {
    return List.of(
        text("scope", Row::scope),
        flag("offerable", Row::offerable),
        text("doubt", Row::doubt),
        time("receivedAt", Row::receivedAt),
        time("provenAt", Row::provenAt),
        time("expiresAt", Row::expiresAt),
        text("row", row -> row.row().toString()),
        text("envelope", Row::toString));
  }

  private record RowView(TrustedRows rows) implements View<Row> {
    @Override
    public @Nullable Row get(RowKey key) {
      return rows.get(key.topicOrFeed(), key.key());
    }

    @Override
    public Trust trust(String topic) {
      return rows.trust(topic);
    }

    @Override
    public List<String> check() throws InterruptedException {
      rows.awaitCaughtUp(Duration.ZERO);
      return List.of();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
