package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Prices;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.TrueTable;
import io.linekeeper.simulator.WrongStamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The truth about lines. A true line has every field that either the stream or a board gives. */
final class Lines {
  /** A market, and the terms around which its books price it. */
  record Opening(
      int leagueId, ObjectNode market, @Nullable Double points, int price, boolean alternates) {
    String marketKey() {
      return market.path("id").asText();
    }
  }

  /** A change to a copy of a line, which already has its new version. */
  interface Edit {
    void apply(ObjectNode line, long versionMs);
  }

  private record Listing(Opening opening, List<String> lineKeys) {}

  /** All that changes when only the price moves. */
  static final List<String> PRICE_FIELDS =
      List.of("price", "sourcePrice", "liquidity", "freshnessExpiresAt");

  private static final int AMERICAN = 1;
  private static final int PROBABILITY = 4;
  private static final long FRESH_FOR_MS = 600_000;

  private final Map<String, Listing> byMarket = new HashMap<>();
  private final Map<String, Long> restartedSequences = new HashMap<>();
  private final Versions versions = new Versions();
  private final TrueTable table;
  private final Consumer<Update> stream;
  private final List<Slate.Book> books;
  private final Random random;
  private long nextId = 19_550_000_000L;

  Lines(TrueTable table, Consumer<Update> stream, List<Slate.Book> books, Random random) {
    this.table = table;
    this.stream = stream;
    this.books = books;
    this.random = random;
  }

  void seed(Opening opening, long atMs) {
    list(opening, atMs).forEach(line -> table.seed(keyOf(line), line));
  }

  void add(Opening opening, long nowMs) {
    List<ObjectNode> lines = list(opening, nowMs);
    lines.forEach(line -> table.put(keyOf(line), line, nowMs));
    send(lines);
  }

  /** Takes the line off its board, and returns its market's key. */
  String remove(String key, long nowMs) {
    Listing listing = listingOf(table.require(key));
    listing.lineKeys().remove(key);
    table.remove(key, nowMs);
    return listing.opening().marketKey();
  }

  List<String> keysOf(String marketKey) {
    return List.copyOf(listing(marketKey).lineKeys());
  }

  int leagueOf(String marketKey) {
    return listing(marketKey).opening().leagueId();
  }

  /** Makes a realistic change to the line, or to its market at every book, and sends it. */
  void step(String key, long nowMs) {
    ObjectNode line = table.require(key);
    Listing listing = listingOf(line);
    Double anchor = listing.opening().points();
    int draw = random.nextInt(100);
    List<ObjectNode> changed = new ArrayList<>();
    if (line.path("statusId").asInt() != 1 || line.path("disabled").asBoolean()) {
      changed.add(change(key, (l, ms) -> l.put("statusId", 1).put("disabled", false), nowMs));
    } else if (draw < 4) {
      changed.add(change(key, (l, ms) -> l.put("statusId", 2), nowMs));
    } else if (draw < 6) {
      changed.add(change(key, (l, ms) -> l.put("disabled", true), nowMs));
    } else if (draw < 20) {
      listing.lineKeys().forEach(sibling -> changed.add(movePrice(sibling, nowMs)));
    } else if (draw < 35 && anchor != null) {
      changed.add(movePoints(key, anchor, nowMs));
    } else if (draw < 50 && listing.opening().alternates()) {
      changed.add(change(key, (l, ms) -> Ladder.rebuild(l, ms, random), nowMs));
    } else {
      changed.add(movePrice(key, nowMs));
    }
    send(changed);
  }

  /** Changes the truth and returns the new line. Nothing is sent. */
  ObjectNode change(String key, Edit edit, long nowMs) {
    ObjectNode line = table.require(key).deepCopy();
    long versionMs = versions.next(key, nowMs);
    Versions.stamp(line, versionMs, versionMs);
    if (restartedSequences.containsKey(key)) {
      line.putNull("modifiedOn")
          .put("sequenceNumber", restartedSequences.merge(key, 1L, Long::sum));
    }
    edit.apply(line, versionMs);
    table.put(key, linked(line), nowMs);
    return line;
  }

  ObjectNode movePrice(String key, long nowMs) {
    return change(key, this::reprice, nowMs);
  }

  /** Moves the price while one of the line's two clocks steps back. */
  ObjectNode moveAgainstOneClock(String key, long nowMs) {
    long earlierMs = versions.latest(key) - Versions.SEQUENCE_LEAD_MS;
    boolean sequenceBack = random.nextBoolean();
    return change(
        key,
        (line, ms) -> {
          reprice(line, ms);
          Versions.stamp(line, sequenceBack ? earlierMs : ms, sequenceBack ? ms : earlierMs);
        },
        nowMs);
  }

  ObjectNode moveStampedAhead(String key, long nowMs) {
    long stampMs = nowMs + WrongStamps.AHEAD_MS;
    return change(
        key,
        (line, ms) -> {
          reprice(line, ms);
          Versions.stamp(line, stampMs, stampMs);
        },
        nowMs);
  }

  ObjectNode suspendBackdated(String key, long nowMs) {
    long stampMs = versions.latest(key) - WrongStamps.BACK_MS;
    return change(
        key, (line, ms) -> Versions.stamp(line.put("statusId", 2), stampMs, stampMs), nowMs);
  }

  /** Sends the line with no {@code modifiedOn}, and then suspends it under sequence number 1. */
  void restartSequence(String key, long nowMs) {
    send(List.of(change(key, (line, ms) -> line.putNull("modifiedOn"), nowMs)));
    restartedSequences.put(key, 0L);
    send(List.of(change(key, (line, ms) -> line.put("statusId", 2), nowMs)));
  }

  /** Suspends an alternate of any line that has one, and lets {@code stamp} give its version. */
  void suspendAnAlternate(Edit stamp, long nowMs) {
    Map<String, JsonNode> laddered = table.rows();
    laddered.values().removeIf(line -> line.path("alternateLines").isEmpty());
    if (!laddered.isEmpty()) {
      String key = List.copyOf(laddered.keySet()).get(random.nextInt(laddered.size()));
      Edit suspend =
          (line, ms) ->
              stamp.apply(Ladder.rungs(line.path("alternateLines")).get(0).put("statusId", 2), ms);
      send(List.of(change(key, suspend, nowMs)));
    }
  }

  ObjectNode flipStatusKeepingVersion(String key, long nowMs) {
    ObjectNode line = table.require(key).deepCopy();
    table.put(key, line.put("statusId", line.path("statusId").asInt() == 1 ? 2 : 1), nowMs);
    return line;
  }

  /** Sends lines of one market in one event. */
  void send(List<ObjectNode> lines) {
    stream.accept(update(lines));
  }

  /** Sends the line's ids and version, and of its other fields only these. */
  void sendOnly(ObjectNode line, List<String> fields) {
    List<String> kept = new ArrayList<>(fields);
    kept.addAll(List.of("marketLineId", "marketSourceId", "sequenceNumber", "modifiedOn"));
    Update whole = update(List.of(line));
    whole.rows().get(0).retain(kept);
    stream.accept(whole);
  }

  /** The fields in which the line's remembered versions differ. */
  List<String> fieldsThatEverChanged(String key) {
    List<JsonNode> rows =
        table.history(key).stream().<JsonNode>map(v -> v.row()).filter(Objects::nonNull).toList();
    return table.require(key).properties().stream()
        .filter(
            field -> rows.stream().anyMatch(r -> !field.getValue().equals(r.get(field.getKey()))))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** One update for each current line. */
  List<Update> everyLine() {
    return table.rows().values().stream().map(line -> update(List.of((ObjectNode) line))).toList();
  }

  private Update update(List<ObjectNode> lines) {
    Opening opening = listingOf(lines.get(0)).opening();
    List<ObjectNode> streamed = lines.stream().map(Spelling::streamed).toList();
    return new Update(Update.Type.LINES, opening.leagueId(), opening.market(), streamed);
  }

  private ObjectNode movePoints(String key, double anchor, long nowMs) {
    return change(
        key,
        (line, ms) -> {
          line.put("points", Prices.movePoints(line.path("points").asDouble(), anchor, random));
          reprice(line, ms);
          if (listingOf(line).opening().alternates()) {
            Ladder.rebuild(line, ms, random);
          }
        },
        nowMs);
  }

  private void reprice(ObjectNode line, long versionMs) {
    int anchor = listingOf(line).opening().price();
    int price = Prices.move(line.path("price").asInt(anchor), anchor, random);
    line.put("price", price);
    if (line.path("sourceFormat").asInt() == PROBABILITY) {
      line.put("sourcePrice", Prices.probability(price));
      line.put("liquidity", 12.5 * (1 + random.nextInt(400)));
      line.put("freshnessExpiresAt", Versions.timestamp(versionMs + FRESH_FOR_MS));
    } else {
      line.put("sourcePrice", (double) price);
    }
  }

  /** The last of several books quotes as an exchange does: with a depth and an expiry. */
  private List<ObjectNode> list(Opening opening, long atMs) {
    Listing listing = new Listing(opening, new ArrayList<>());
    byMarket.put(opening.marketKey(), listing);
    List<ObjectNode> lines = new ArrayList<>();
    for (Slate.Book book : books) {
      boolean exchange = books.size() > 1 && book.equals(books.get(books.size() - 1));
      ObjectNode line =
          Json.object()
              .put("marketId", opening.market().path("id").asLong())
              .put("marketLineId", nextId++)
              .put("marketSourceId", book.id())
              .put("points", opening.points())
              .put("sourceFormat", exchange ? PROBABILITY : AMERICAN)
              .putNull("liquidity")
              .put("statusId", 1)
              .put("disabled", false)
              .putNull("freshnessExpiresAt")
              .put("openerPrice", opening.price())
              .put("openerPoints", opening.points());
      long versionMs = versions.next(keyOf(line), atMs);
      Versions.stamp(line, versionMs, versionMs);
      reprice(line, versionMs);
      line.putArray("alternateLines");
      if (opening.alternates()) {
        Ladder.rebuild(line, versionMs, random);
      }
      line.set("market", opening.market().deepCopy().retain(Spelling.MARKET_FIELDS));
      listing.lineKeys().add(keyOf(line));
      lines.add(linked(line));
    }
    return lines;
  }

  /** Gives the line and each of its alternates the link for its present points. */
  private static ObjectNode linked(ObjectNode line) {
    String base =
        "https://links.example/deeplink/odds/" + line.path("marketSourceId") + "/" + keyOf(line);
    List<ObjectNode> quotes = Ladder.rungs(line.path("alternateLines"));
    quotes.add(line);
    for (ObjectNode quote : quotes) {
      BigDecimal points = quote.path("points").decimalValue().stripTrailingZeros();
      quote.put(
          "deepLink", base + "/" + (quote.hasNonNull("points") ? points.toPlainString() : "_"));
    }
    return line;
  }

  private Listing listingOf(JsonNode line) {
    return listing(line.path("marketId").asText());
  }

  private Listing listing(String marketKey) {
    Listing listing = byMarket.get(marketKey);
    if (listing == null) {
      throw new IllegalArgumentException("No market has the key " + marketKey);
    }
    return listing;
  }

  private static String keyOf(JsonNode line) {
    return line.path("marketLineId").asText();
  }
}
