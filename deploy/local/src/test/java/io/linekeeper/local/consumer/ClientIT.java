package io.linekeeper.local.consumer;

import static io.linekeeper.local.e2e.Patience.DEADLINE;
import static io.linekeeper.local.e2e.Patience.await;
import static io.linekeeper.local.sql.WrittenTopic.HOUR_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.client.Row;
import io.linekeeper.client.Trust;
import io.linekeeper.client.TrustedRows;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.local.sql.WrittenTopic;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The client on topics that the test writes, and spoils while the client stands still. */
@EndToEnd
class ClientIT {
  private static final long SHORT_MS = 3_000;

  private interface Disaster {
    /** Leaves the topic with no trace of the key "ghost", and with the key "kept". */
    void strike(WrittenTopic topic) throws Exception;
  }

  private final HeldRows listener = new HeldRows();

  @Test
  void aTopicThatWasMadeAgainIsReadAgainThoughItHasGrownPastTheReader(Scenario scenario)
      throws Exception {
    assertNoGhost(
        scenario,
        topic -> {
          topic.makeAgain();
          topic.put("kept", 1);
          topic.put(HeldRows.PAUSE, 1);
        });
  }

  @Test
  void aReaderThatHasFallenBehindTheTombstonesStartsOver(Scenario scenario) throws Exception {
    // The scenario reads by its configuration, which needs a feed.
    scenario.feed(Route.SHARPAPI_SSE);
    assertNoGhost(
        scenario,
        topic -> {
          Cleaner.hurry(scenario.cluster(), topic.name, 2_000);
          topic.remove("ghost");
          await("the cleaner")
              .until(
                  () -> {
                    topic.put("new", 1);
                    return scenario.read(topic.name).stream()
                        .noneMatch(record -> record.key().equals("ghost"));
                  });
        });
  }

  @Test
  void aReaderWhosePlaceInTheLogIsGoneStartsOver(Scenario scenario) throws Exception {
    assertNoGhost(
        scenario,
        topic -> {
          topic.remove("ghost");
          try (Admin admin = scenario.cluster().admin()) {
            TopicPartition only = new TopicPartition(topic.name, 0);
            admin.deleteRecords(Map.of(only, RecordsToDelete.beforeOffset(-1))).all().get();
          }
          topic.put("kept", 1);
          topic.put(HeldRows.PAUSE, 1);
        });
  }

  @Test
  void aTopicThatIsNotThereIsWaitedForAndCostsNoOther(Scenario scenario) throws Exception {
    String other = scenario.prefix() + ".feed.lines";
    List<String> topics = List.of(scenario.prefix() + ".feed.odds", other);
    try (TrustedRows view = TrustedRows.open(kafka(scenario), topics)) {
      assertThat(view.awaitCaughtUp(DEADLINE)).isTrue();
      try (WrittenTopic topic = new WrittenTopic(scenario)) {
        topic.put("a", 1);
        topic.status("live", HOUR_MS);
        await("the row").until(() -> view.get(topic.name, "a") != null);
      }
      assertThat(view.trust(other).state()).isEqualTo(Trust.State.UNKNOWN);
      assertThat(view.trust(other).detail()).contains(other, "does not exist");
    }
  }

  @Test
  void aListenerThatThrowsClosesTheViewAndLosesEveryRow(Scenario scenario) throws Exception {
    try (WrittenTopic topic = new WrittenTopic(scenario);
        TrustedRows view =
            TrustedRows.open(
                kafka(scenario),
                List.of(topic.name),
                (Row before, Row after) -> {
                  listener.onChange(before, after);
                  ExceptionUtils.rethrow(new IOException("The test fails the listener"));
                })) {
      topic.put("a", 1);
      topic.put("b", 1);
      topic.status("live", HOUR_MS);

      assertThatThrownBy(view::awaitClosed).hasRootCauseMessage("The test fails the listener");
      assertThat(listener.rows).isEmpty();
      assertThat(view.all()).isEmpty();
    }
  }

  @Test
  void aListenerMayCloseItsView(Scenario scenario) throws Exception {
    CompletableFuture<TrustedRows> opened = new CompletableFuture<>();
    try (WrittenTopic topic = new WrittenTopic(scenario);
        TrustedRows view =
            TrustedRows.open(
                kafka(scenario),
                List.of(topic.name),
                (Row before, Row after) -> {
                  listener.onChange(before, after);
                  opened.join().close();
                })) {
      opened.complete(view);
      topic.put("a", 1);
      topic.status("live", HOUR_MS);

      view.awaitClosed();
      assertThat(listener.rows).isEmpty();
      assertThat(view.trust(topic.name).detail()).contains("closed");
    }
  }

  private void assertNoGhost(Scenario scenario, Disaster disaster) throws Exception {
    try (WrittenTopic topic = new WrittenTopic(scenario)) {
      try (TrustedRows view = TrustedRows.open(kafka(scenario), List.of(topic.name), listener)) {
        try {
          topic.put("ghost", 1);
          topic.put("kept", 1);
          topic.put(HeldRows.PAUSE, 1);
          await("the pause")
              .until(
                  () -> {
                    topic.status("live", SHORT_MS);
                    return listener.rows.containsKey(HeldRows.PAUSE);
                  });
          long validUntilMs = System.currentTimeMillis() + SHORT_MS;
          // The fetch that is already on its way brings this, and nothing later.
          topic.put("kept", 2);
          await("the status to run out").until(() -> System.currentTimeMillis() > validUntilMs);
          assertThat(view.all()).isEmpty();

          disaster.strike(topic);
          for (int price = 0; price < 10; price++) {
            topic.put("new", price);
          }
          topic.status("live", HOUR_MS);
        } finally {
          listener.resume.release();
        }

        Set<String> table = Set.of("kept", HeldRows.PAUSE, "new");
        await("every row").until(() -> listener.history.contains(table));
        assertThat(listener.history).filteredOn(keys -> keys.contains("new")).containsOnly(table);
      }
    }
  }

  private static Map<String, String> kafka(Scenario scenario) {
    return Map.of("bootstrap.servers", scenario.cluster().broker().bootstrapServers());
  }
}
