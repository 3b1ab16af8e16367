package io.linekeeper.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.sql.Quotes.Quote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangelogTest {
  private final Map<String, Quote> trusted = new HashMap<>();
  private Changelog<Quote> changelog = changelog(false, List.of());

  @Test
  void aSlowQuerySkipsVersionsAndRowsThatCameAndWent() throws IOException {
    for (int i = 0; i < 1_000; i++) {
      put("a", i);
      put("gone" + i, i);
      withdraw("gone" + i);
      changelog.onBatchEnd();
    }

    assertThat(changelog.pendingChanges()).isOne();
    assertThat(drain()).containsExactly("+I a 999");
  }

  @Test
  void retractionsGoFirstFromTheWorstPriceUp() throws IOException {
    put("a", 120);
    put("b", 110);
    put("c", 120);
    drain();
    put("new", 100);
    withdraw("a");
    withdraw("b");
    withdraw("c");
    changelog.onBatchEnd();

    assertThat(drain()).containsExactly("-D b 110", "-D c 120", "-D a 120", "+I new 100");
  }

  @Test
  void aRetractionWaitsForTheRestOfItsBatch() throws IOException {
    put("a", 120);
    drain();
    CompletableFuture<Void> available = changelog.availability();

    withdraw("a");
    assertThat(next()).isEmpty();
    assertThat(available).isNotDone();

    changelog.onBatchEnd();
    assertThat(available).isDone();
    assertThat(drain()).containsExactly("-D a 120");
  }

  @Test
  void aRowWaitsWhileTheViewDisownsItThoughTheListenerHasNotHeard() throws IOException {
    put("a", 110);
    Quote lapsed = trusted.remove("a");
    assertThat(next()).isEmpty();

    trusted.put("a", lapsed);
    assertThat(drain()).containsExactly("+I a 110");
  }

  @Test
  void aViewThatFailsLeavesTheQueryNothing() throws IOException {
    put("a", 110);
    drain();
    put("waiting", 120);
    trusted.clear();

    changelog.onFailure();

    assertThat(drain()).containsExactly("-D a 110");
    assertThat(changelog.isBehind()).isFalse();
  }

  @Test
  void aChangeToNoColumnOfTheQueryIsNotEmitted() throws IOException {
    put("a", 110);
    drain();
    put("a", 110);

    assertThat(drain()).isEmpty();
  }

  @Test
  void aPrimaryKeyRetractsARowWithoutItsColumnsBeingKept() throws IOException {
    changelog = changelog(true, List.of());
    put("a", 110);
    drain();
    put("a", 111);
    assertThat(drain()).containsExactly("+U a 111");
    assertThat(changelog.snapshot().get(0).columns()).isEmpty();

    changelog = changelog(true, changelog.snapshot());
    assertThat(drain()).containsExactly("-D a");
  }

  /** The client's calls, the query's pace and restores come in any order. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theChangelogIsValidAndEndsAtWhatIsTrusted(boolean upsert) throws IOException {
    LinekeeperSplitSerializer serializer = new LinekeeperSplitSerializer();
    Random random = new Random(1);
    Map<String, Quote> held = new HashMap<>();
    changelog = changelog(upsert, List.of());
    for (int step = 0; step < 50_000; step++) {
      String key = "k" + random.nextInt(4);
      switch (random.nextInt(16)) {
        case 0, 1, 2, 3 -> put(key, random.nextInt(3));
        case 4, 5, 6 -> withdraw(key);
        case 7, 8 -> changelog.onBatchEnd();
        case 9 -> {
          byte[] state = serializer.serialize(new LinekeeperSplit(true, "", changelog.snapshot()));
          changelog = changelog(upsert, serializer.deserialize(1, state).rows());
          trusted.clear();
        }
        case 10 -> {
          changelog.onBatchEnd();
          drain().forEach(change -> apply(change, held, upsert));
          assertThat(held).isEqualTo(trusted);
        }
        default -> next().forEach(change -> apply(change, held, upsert));
      }
    }
  }

  private void apply(String change, Map<String, Quote> held, boolean upsert) {
    String[] words = change.split(" ", -1);
    String key = words[1];
    if (change.startsWith("+")) {
      Quote quote = new Quote(key, Integer.parseInt(words[2]));
      assertThat(quote).isEqualTo(trusted.get(key));
      assertThat(held.put(key, quote) != null).isEqualTo(upsert && change.startsWith("+U"));
    } else if (upsert) {
      assertThat(held.remove(key)).isNotNull();
    } else {
      assertThat(held.remove(key)).isEqualTo(new Quote(key, Integer.parseInt(words[2])));
    }
  }

  private static Changelog<Quote> changelog(boolean upsert, List<EmittedRow> restored) {
    return new Changelog<>(new RowConverter<>(new Quotes(), Quotes.layout(upsert), 1), restored);
  }

  private void put(String key, int price) {
    Quote quote = new Quote(key, price);
    changelog.onChange(trusted.put(key, quote), quote);
  }

  private void withdraw(String key) {
    changelog.onChange(trusted.remove(key), null);
  }

  private List<String> next() throws IOException {
    List<RowData> rows = changelog.next((key, quote) -> quote.equals(trusted.get(key.key())));
    return rows.stream().map(Quotes::textOf).toList();
  }

  private List<String> drain() throws IOException {
    List<String> all = new ArrayList<>();
    while (changelog.isBehind()) {
      all.addAll(next());
    }
    return all;
  }
}
