package io.linekeeper.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Trust;
import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import io.linekeeper.sql.Quotes.Quote;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ViewThreadTest {
  @Test
  void aViewThatFailsIsClosedAndThenWakesTheReader() throws Exception {
    AtomicBoolean closed = new AtomicBoolean();
    Quotes content =
        new Quotes() {
          @Override
          public View<Quote> open(ViewSettings settings, Listener<Quote> listener) {
            return new FailedView(closed);
          }
        };
    ViewSettings settings =
        new ViewSettings(
            ScanContent.ROWS, List.of("t"), KafkaProperties.of(Map.of()), Map.of(), Duration.ZERO);
    Changelog<Quote> changelog =
        new Changelog<>(new RowConverter<>(content, Quotes.layout(true), 1), List.of());
    ViewThread<Quote> view = new ViewThread<>(content, settings, changelog, true);
    var available = changelog.availability();

    view.start(getClass().getClassLoader());
    available.get();

    assertThat(closed).isTrue();
    assertThat(view.failure()).hasMessage("The reader has failed.");
  }

  private record FailedView(AtomicBoolean closed) implements Content.View<Quote> {
    @Override
    public Quote get(RowKey key) {
      return null;
    }

    @Override
    public Trust trust(String topic) {
      return Trust.unread(topic);
    }

    @Override
    public List<String> check() {
      throw new IllegalStateException("The reader has failed.");
    }

    @Override
    public void close() {
      closed.set(true);
    }
  }
}
