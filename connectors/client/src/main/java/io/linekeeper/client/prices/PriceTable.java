package io.linekeeper.client.prices;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.linekeeper.client.Row;
import io.linekeeper.client.TopicObserver;
import io.linekeeper.client.TopicStatus;
import io.linekeeper.client.Trust;
import io.linekeeper.client.prices.Dependents.Lookup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every price in some topics, trusted or not and offerable or not. It does no I/O: a {@link
 * io.linekeeper.client.TopicFollower} feeds it. Most programs want {@link TrustedPrices}, which is
 * built on it.
 *
 * <p>A topic's rows become prices once a status has named its provider. The table holds every row
 * that it is given, so give it only the topics that {@link PriceMappings#use} picks. It is for one
 * thread at a time, except for {@link #unmapped} and {@link #missingChannels}.
 */
public final class PriceTable implements TopicObserver {
  /**
   * Is told of each price that comes, changes or goes, and of one whose rows alone have changed.
   */
  @FunctionalInterface
  public interface Changes {
    /** Takes what a {@link Price#key} of a topic has now, or null if it has gone. */
    void onPrice(String topic, String key, @Nullable HeldPrice price);
  }

  private static final Logger LOG = LoggerFactory.getLogger(PriceTable.class);
  private static final List<Unmapped> UNMAPPED = List.of(Unmapped.values());

  private static final class Topic {
    final String name;
    final String feed;
    final String channel;
    final Map<String, Entry> entries = new HashMap<>();

    /** The feed's topics, by channel. */
    final Map<String, Topic> siblings;

    Trust trust;
    volatile @Nullable PriceMapping mapping;
    boolean hasLoggedFailure;
    boolean lacksJson;

    Topic(String name, Map<String, Map<String, Topic>> feeds) {
      String[] parts = name.split("\\.", -1);
      if (parts.length < 3) {
        throw new IllegalArgumentException(
            name + " is not a data topic's name, which is PREFIX.FEED.CHANNEL.");
      }
      this.name = name;
      feed = parts[parts.length - 2];
      channel = parts[parts.length - 1];
      siblings =
          feeds.computeIfAbsent(name.substring(0, name.lastIndexOf('.')), f -> new HashMap<>());
      trust = Trust.unread(name);
    }
  }

  /** One key of a topic, and what has been made of it. */
  private final class Entry {
    final Topic topic;
    Row row;

    /** What prices use of a lookup channel's row; null for any other. */
    @Nullable JsonNode kept;

    List<HeldPrice> prices = List.of();
    boolean failed;
    GameIndex.@Nullable Listing<Entry> listing;
    Dependents.Group<Entry> group = dependents.none;

    Entry(Topic topic, Row row) {
      this.topic = topic;
      this.row = row;
    }
  }

  private final Map<String, Topic> topics = new LinkedHashMap<>();
  private final Map<String, PriceMapping> mappings;
  private final BookOverrides books;
  private final boolean keepsJson;
  private final Changes changes;
  private final GameIndex<Entry> games = new GameIndex<>(this::onGameChanged);
  private final Dependents<Entry> dependents = new Dependents<>();
  private final Interner shared = new Interner();
  private final AtomicIntegerArray unmapped = new AtomicIntegerArray(UNMAPPED.size());

  /**
   * Makes an empty table, with the mappings on the class path.
   *
   * @param topics data topics, as {@code linekeeper.nba-odds.odds}. Calls about others are ignored.
   */
  public PriceTable(Collection<String> topics, BookOverrides books, Changes changes) {
    this(topics, PriceMappings.all(), books, true, changes);
  }

  /**
   * @param keepsJson false drops the JSON of each row that has looked nothing up, and so is never
   *     mapped again. That is two thirds of the table's memory.
   */
  PriceTable(
      Collection<String> names,
      Map<String, PriceMapping> mappings,
      BookOverrides books,
      boolean keepsJson,
      Changes changes) {
    this.keepsJson = keepsJson;
    this.mappings = mappings;
    this.books = books;
    this.changes = changes;
    Map<String, Map<String, Topic>> feeds = new HashMap<>();
    names.forEach(name -> topics.put(name, new Topic(name, feeds)));
    topics.values().forEach(topic -> topic.siblings.put(topic.channel, topic));
  }

  @Override
  public void onRecord(String topicName, String key, @Nullable Row row, long timestampMs) {
    Topic topic = topics.get(topicName);
    if (topic == null) {
      return;
    }
    if (row != null) {
      take(topic.entries.computeIfAbsent(key, k -> new Entry(topic, row)), row);
      return;
    }
    Entry gone = topic.entries.remove(key);
    if (gone != null) {
      clear(gone, List.of());
      setFailed(gone, false);
      if (gone.kept != null) {
        dependents.of(new Lookup(topicName, key)).forEach(this::map);
      }
    }
  }

  @Override
  public void onStartOver(String topicName) {
    Topic topic = topics.get(topicName);
    if (topic != null) {
      topic.lacksJson = false;
      List.copyOf(topic.entries.keySet()).forEach(key -> onRecord(topicName, key, null, 0));
    }
  }

  @Override
  public void onStatus(TopicStatus status) {
    Topic topic = topics.get(status.topic());
    PriceMapping mapping = mappings.get(status.provider());
    // The status of a feed that has left the configuration names no provider.
    if (topic != null && !status.provider().isEmpty() && !Objects.equals(mapping, topic.mapping)) {
      topic.mapping = mapping;
      if (topic.lacksJson && mapping != null && mapping.priceChannel().equals(topic.channel)) {
        // The rows may already be the new provider's, and cannot be read again from here.
        onStartOver(topic.name);
        throw new IllegalStateException(
            "The provider of %s is now %s. Open its prices again."
                .formatted(topic.name, status.provider()));
      }
      topic.entries.values().forEach(entry -> take(entry, entry.row));
    }
  }

  @Override
  public void onTrust(Trust trust) {
    Topic topic = topics.get(trust.topic());
    TopicStatus status = trust.status();
    if (topic != null) {
      topic.trust = trust;
    }
    if (status != null) {
      onStatus(status);
    }
  }

  /** Returns a topic's prices, in no order. */
  public List<HeldPrice> all(String topicName) {
    Topic topic = topics.get(topicName);
    return topic == null
        ? List.of()
        : topic.entries.values().stream().flatMap(entry -> entry.prices.stream()).toList();
  }

  /** Judges a price by the trust that the table was last told. */
  public Standing standing(HeldPrice price, long nowMs) {
    return price.standing(this::trust, nowMs);
  }

  /** Returns the trust that the table was last told of a topic. */
  public Trust trust(String topicName) {
    Topic topic = topics.get(topicName);
    return topic == null ? Trust.unread(topicName) : topic.trust;
  }

  /** Returns how much of what is held now could not be mapped, with no zeros. */
  public Map<Unmapped, Integer> unmapped() {
    Map<Unmapped, Integer> counts = new EnumMap<>(Unmapped.class);
    for (int i = 0; i < UNMAPPED.size(); i++) {
      counts.put(UNMAPPED.get(i), unmapped.get(i));
    }
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  /** Returns the channels that the prices would use, for the topics whose provider is known. */
  public List<MissingChannel> missingChannels() {
    List<MissingChannel> missing = new ArrayList<>();
    for (Topic topic : topics.values()) {
      PriceMapping mapping = topic.mapping;
      if (mapping != null && mapping.priceChannel().equals(topic.channel)) {
        new TreeMap<>(mapping.lookupChannels())
            .forEach(
                (channel, lacking) -> {
                  if (!topic.siblings.containsKey(channel)) {
                    missing.add(new MissingChannel(topic.feed, channel, lacking));
                  }
                });
      }
    }
    return missing;
  }

  /** Whether the prices of a topic can rest on the rows of another, or of the same. */
  boolean restsOn(String topicName, String otherName) {
    Topic topic = topics.get(topicName);
    Topic other = topics.get(otherName);
    return topic != null && other != null && other.equals(topic.siblings.get(other.channel));
  }

  private void take(Entry entry, Row row) {
    JsonNode keptBefore = entry.kept;
    entry.row = row;
    entry.kept = null;
    map(entry);
    if (keptBefore == null && entry.kept == null) {
      return;
    }
    for (Entry user : dependents.of(new Lookup(entry.topic.name, row.key()))) {
      if (Objects.equals(keptBefore, entry.kept)) {
        amend(user, held -> restingOn(row, held));
      } else {
        map(user);
      }
    }
  }

  private static HeldPrice restingOn(Row newer, HeldPrice held) {
    List<Row> inputs = new ArrayList<>(held.inputs());
    inputs.replaceAll(
        row -> row.topic().equals(newer.topic()) && row.key().equals(newer.key()) ? newer : row);
    return new HeldPrice(held.price(), held.row(), inputs);
  }

  private void map(Entry entry) {
    Topic topic = entry.topic;
    PriceMapping mapping = topic.mapping;
    if (mapping == null) {
      clear(entry, List.of());
      setFailed(entry, false);
      return;
    }
    Input input = new Input(entry, mapping);
    Fixture fixture;
    List<PriceBuilder> builders;
    try {
      boolean isUsed = input.read();
      fixture = isUsed ? mapping.fixture(input) : null;
      builders = input.isPrice() ? distinct(mapping.prices(input)) : List.of();
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      if (!topic.hasLoggedFailure) {
        topic.hasLoggedFailure = true;
        LOG.warn(
            "Cannot map the row {} of {}. Further such rows are only counted.",
            entry.row.key(),
            topic.name,
            e);
      }
      // A row that it looked up may be the cause, and may be mended.
      clear(entry, input.lookups);
      setFailed(entry, true);
      return;
    }
    setFailed(entry, false);
    entry.group = dependents.move(entry, entry.group, input.lookups);
    GameIndex.Listing<Entry> listing =
        games.move(entry, entry.listing, mapping.provider(), fixture);
    entry.listing = listing;
    if (!keepsJson && input.isPrice() && input.lookups.isEmpty()) {
      entry.row = entry.row.withoutJson();
      topic.lacksJson = true;
    }
    Fixture listed = listing == null ? Fixture.NONE : listing.fixture();
    List<Row> inputs = List.copyOf(input.inputs);
    List<HeldPrice> prices = new ArrayList<>(builders.size());
    for (PriceBuilder builder : builders) {
      Price price =
          builder.build(mapping.provider(), topic.feed, entry.row, listed, gameOf(entry), shared);
      prices.add(new HeldPrice(price, entry.row, inputs));
    }
    publish(entry, List.copyOf(prices));
  }

  private static List<PriceBuilder> distinct(List<PriceBuilder> builders) {
    Set<String> parts = new HashSet<>();
    for (PriceBuilder builder : builders) {
      if (!parts.add(builder.keySuffix())) {
        throw new IllegalArgumentException("Two prices of one row have the same part.");
      }
    }
    return builders;
  }

  private void clear(Entry entry, List<Lookup> lookups) {
    publish(entry, List.of());
    entry.group = dependents.move(entry, entry.group, lookups);
    entry.listing = games.move(entry, entry.listing, "", null);
  }

  private void onGameChanged(Entry entry) {
    amend(
        entry,
        held -> new HeldPrice(held.price().withGame(gameOf(entry)), held.row(), held.inputs()));
  }

  private static @Nullable String gameOf(Entry entry) {
    return entry.listing == null ? null : entry.listing.game();
  }

  private void amend(Entry entry, UnaryOperator<HeldPrice> change) {
    publish(entry, entry.prices.stream().map(change).toList());
  }

  /** Removals go first, so that a line which moves onto a rung's points is never there twice. */
  private void publish(Entry entry, List<HeldPrice> after) {
    List<HeldPrice> before = entry.prices;
    entry.prices = after;
    count(before, after);
    Set<String> keys = new HashSet<>();
    after.forEach(held -> keys.add(held.price().key()));
    for (HeldPrice held : before) {
      if (!keys.contains(held.price().key())) {
        changes.onPrice(entry.topic.name, held.price().key(), null);
      }
    }
    after.forEach(held -> changes.onPrice(entry.topic.name, held.price().key(), held));
  }

  private void count(List<HeldPrice> before, List<HeldPrice> after) {
    for (int i = 0; i < UNMAPPED.size(); i++) {
      int more = UNMAPPED.get(i).countIn(after) - UNMAPPED.get(i).countIn(before);
      if (more != 0) {
        unmapped.addAndGet(i, more);
      }
    }
  }

  private void setFailed(Entry entry, boolean failed) {
    if (entry.failed != failed) {
      entry.failed = failed;
      unmapped.addAndGet(UNMAPPED.indexOf(Unmapped.ROW), failed ? 1 : -1);
    }
  }

  /** Notes what a mapping looks up for one row. */
  private final class Input implements MappingInput {
    final List<Lookup> lookups = new ArrayList<>();
    final List<Row> inputs = new ArrayList<>();
    private final Entry entry;
    private final PriceMapping mapping;
    private JsonNode json = MissingNode.getInstance();

    Input(Entry entry, PriceMapping mapping) {
      this.entry = entry;
      this.mapping = mapping;
    }

    boolean isPrice() {
      return mapping.priceChannel().equals(channel());
    }

    /** Parses the row, and returns false if the mapping has no use for its channel. */
    boolean read() {
      if (isPrice()) {
        json = entry.row.row();
      } else if (mapping.lookupChannels().containsKey(channel())) {
        json = entry.kept != null ? entry.kept : mapping.keep(channel(), entry.row.row());
        entry.kept = json;
      } else {
        return false;
      }
      return true;
    }

    @Override
    public String channel() {
      return entry.topic.channel;
    }

    @Override
    public Row row() {
      return entry.row;
    }

    @Override
    public JsonNode json() {
      return json;
    }

    @Override
    public JsonNode lookUp(String channel, @Nullable String key) {
      return find(channel, key, true);
    }

    @Override
    public JsonNode lookUpName(String channel, @Nullable String key) {
      return find(channel, key, false);
    }

    @Override
    public Book book(String id, Book listed) {
      return books.apply(mapping.provider(), id, listed);
    }

    private JsonNode find(String channel, @Nullable String key, boolean restsOnIt) {
      Topic topic = entry.topic.siblings.get(channel);
      if (topic == null || key == null) {
        return MissingNode.getInstance();
      }
      Lookup lookup = new Lookup(topic.name, key);
      if (!lookups.contains(lookup)) {
        lookups.add(lookup);
      }
      Entry found = topic.entries.get(key);
      if (found == null || found.kept == null) {
        return MissingNode.getInstance();
      }
      if (restsOnIt && !inputs.contains(found.row)) {
        inputs.add(found.row);
      }
      return found.kept;
    }
  }
}
