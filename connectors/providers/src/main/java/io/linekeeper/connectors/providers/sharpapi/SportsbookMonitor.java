package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the sportsbooks that have gone quiet or that SharpAPI reports as unhealthy. */
final class SportsbookMonitor {
  /** Several times the slowest book's usual delay. */
  private static final long QUIET_MS = 120_000;

  /** SharpAPI has about forty. */
  private static final int MAX_BOOKS = 256;

  private static final int MAX_NAME_CHARS = 64;

  private final SessionContext context;
  private final List<SharpApiChannel> channels;
  private final List<String> subscribed;
  private final Map<String, Book> books = new TreeMap<>();

  private static final class Book {
    long heardAtMs = Version.ABSENT;
    boolean unhealthy;
  }

  SportsbookMonitor(SharpApiFeed feed, SessionContext context) {
    this.context = context;
    channels = feed.channels();
    subscribed = feed.filters().getOrDefault("sportsbook", List.of());
  }

  /** A book's recovery may have been announced while we were away. */
  void onConnect() {
    books.values().forEach(book -> book.unhealthy = false);
  }

  /** A book that was asked for and never speaks has been quiet since the first greeting. */
  void onGreeted() {
    if (channels.contains(SharpApiChannel.ODDS)) {
      subscribed.stream()
          .map(this::book)
          .filter(book -> book.heardAtMs == Version.ABSENT)
          .forEach(book -> book.heardAtMs = context.nowMs());
    }
  }

  void onOdds(Json frame) {
    book(frame.get("book").textOr(frame.get("source").textOr(""))).heardAtMs = context.nowMs();
  }

  void onHeartbeat(Json heartbeat) {
    // Ages are taken on SharpAPI's clock, so that ours may differ.
    long sentAtMs = Timestamps.epochMs(heartbeat.get("timestamp"));
    long skewMs = sentAtMs == Version.ABSENT ? 0 : context.nowMs() - sentAtMs;
    for (Map.Entry<String, Json> updated : heartbeat.get("book_updated_ms").fields().entrySet()) {
      long updatedMs = updated.getValue().longOr(0);
      if (updatedMs > 0) {
        book(updated.getKey()).heardAtMs = updatedMs + skewMs;
      }
    }
    onHealth(heartbeat.get("source_health"));
  }

  /** Takes a status, or an object with one, for each book. */
  void onHealth(Json byBook) {
    for (Map.Entry<String, Json> entry : byBook.fields().entrySet()) {
      Json health = entry.getValue();
      book(entry.getKey()).unhealthy =
          health.get("status").textOr(health.textOr("")).equals("stale");
    }
    publish();
  }

  void onStatus(Json frame) {
    book(frame.get("book").textOr("")).unhealthy = frame.get("state").textOr("").equals("down");
    publish();
  }

  /** A book that the feed does not include gets an entry that is not kept. */
  private Book book(String name) {
    Book book = books.get(name);
    if (book == null) {
      book = new Book();
      boolean ours = subscribed.isEmpty() ? !name.isEmpty() : subscribed.contains(name);
      if (ours && name.length() <= MAX_NAME_CHARS && books.size() < MAX_BOOKS) {
        books.put(name, book);
      }
    }
    return book;
  }

  private void publish() {
    List<String> stale = books.keySet().stream().filter(name -> isStale(book(name))).toList();
    channels.forEach(channel -> context.table(channel.id).staleSources(stale));
  }

  private boolean isStale(Book book) {
    return book.unhealthy
        || (book.heardAtMs != Version.ABSENT && context.nowMs() - book.heardAtMs > QUIET_MS);
  }
}
