package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.Price.OTHER;
import static io.linekeeper.client.prices.Values.id;
import static io.linekeeper.client.prices.Values.number;
import static io.linekeeper.client.prices.Values.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.client.prices.UnabatedIds.BetType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Unabated's {@code lines}. A row is a price and one more for each alternate. It has only ids, so
 * its game, start and subject come from {@code events}, {@code teams} and {@code players}.
 */
public final class UnabatedMapping implements PriceMapping {
  private static final String LINES = "lines";
  private static final String EVENTS = "events";
  private static final String TEAMS = "teams";
  private static final String PLAYERS = "players";
  private static final String SOURCES = "sources";
  private static final String NAME = "name";
  private static final String AWAY = "away";
  private static final String HOME = "home";

  /** Stands in a key for the points of a rung that has none. */
  private static final String NO_POINTS = "_";

  private static final Map<String, String> LOOKUPS =
      Map.of(
          EVENTS, "game, startsAt and a team total's subject",
          TEAMS, "game",
          PLAYERS, "a prop's subject",
          SOURCES, "the books' names");

  /** For {@link java.util.ServiceLoader}. */
  public UnabatedMapping() {}

  @Override
  public String provider() {
    return "unabated";
  }

  @Override
  public String priceChannel() {
    return LINES;
  }

  @Override
  public Map<String, String> lookupChannels() {
    return LOOKUPS;
  }

  @Override
  public JsonNode keep(String channel, JsonNode row) {
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    if (channel.equals(PLAYERS)) {
      String first = text(row.path("firstName"));
      String last = text(row.path("lastName"));
      return kept.put(
          NAME, first == null || last == null ? text(row.path(NAME)) : first + " " + last);
    }
    if (!channel.equals(EVENTS)) {
      return kept.put(NAME, text(row.path(NAME)));
    }
    kept.put("league", UnabatedIds.league(word(row.path("leagueId"))));
    kept.put("startsAt", Values.epochMs(row.path("eventStart")));
    // The teams come as an array or as a map.
    for (JsonNode team : row.path("eventTeams")) {
      String side = side(team, UnabatedIds.TEAM_SIDES);
      boolean contested = kept.has(side);
      ObjectNode entry = kept.putObject(side);
      if (!contested) {
        entry.put("id", id(team.path("teamId"))).put(NAME, text(team.path(NAME)));
      }
    }
    return kept;
  }

  @Override
  public @Nullable Fixture fixture(MappingInput input) {
    boolean isLine = input.channel().equals(LINES);
    if (!isLine && !input.channel().equals(EVENTS)) {
      return null;
    }
    String eventId = isLine ? id(input.json().path("market").path("eventId")) : input.row().key();
    JsonNode event = isLine ? input.lookUp(EVENTS, eventId) : input.json();
    String league = text(event.path("league"));
    JsonNode start = event.path("startsAt");
    return new Fixture(
        league != null ? league : UnabatedIds.leagueOfScope(input.row().scope()),
        eventId,
        start.isNumber() ? start.longValue() : null,
        listedTeam(input, event.path(AWAY)),
        listedTeam(input, event.path(HOME)),
        Fixture.Identity.ID);
  }

  @Override
  public List<PriceBuilder> prices(MappingInput input) {
    JsonNode row = input.json();
    Line line = new Line(input);
    Map<String, PriceBuilder> byPoints = new LinkedHashMap<>();
    byPoints.put(points(row), line.quote(row).main(true).offerableAs(input.row()));
    JsonNode ladder = row.path("alternateLines");
    for (JsonNode rung : ladder.isArray() ? ladder : List.<JsonNode>of()) {
      if (rung.isObject()) {
        String points = points(rung);
        JsonNode expiry = rung.path("freshnessExpiresAt");
        PriceBuilder price =
            line.quote(rung)
                .part(points)
                .main(false)
                .offerable(
                    !points.equals(NO_POINTS) && isOpen(rung) && isReadable(expiry),
                    Values.epochMs(expiry));
        // A rung can repeat the main points, at another price and with another status.
        byPoints.merge(
            points, price, (held, next) -> !held.isOfferable() && next.isOfferable() ? next : held);
      }
    }
    return List.copyOf(byPoints.values());
  }

  /** What a line's main price and its rungs have in common. */
  private static final class Line {
    private final JsonNode market;
    private final Book book;
    private final BetType type;
    private final @Nullable String subject;
    private final Price.Names names;

    Line(MappingInput input) {
      market = input.json().path("market");
      String source = Objects.requireNonNullElse(id(input.json().path("marketSourceId")), OTHER);
      book = input.book(source, UnabatedIds.book(source));
      JsonNode event = input.lookUp(EVENTS, id(market.path("eventId")));
      String person = id(market.path("personId"));
      String player = text(input.lookUp(PLAYERS, person).path(NAME));
      String label = id(market.path("betSubType"));
      String subType = "0".equals(label) ? null : label;
      BetType listed = UnabatedIds.betType(word(market.path("betTypeId")));
      // A sub-type, such as a ladder of milestones, has rules of its own.
      type =
          subType == null && (person == null || listed.isProp()) ? listed : UnabatedIds.UNKNOWN_BET;
      subject = type.market().equals("team_total") ? sideOfTeam(event) : player;
      names =
          new Price.Names(
              teamName(input, event, AWAY),
              teamName(input, event, HOME),
              player == null && person != null ? "Player " + person : player,
              text(input.lookUpName(SOURCES, source).path(NAME)),
              marketName(subType),
              text(market.path("sideName")));
    }

    /** A rung takes no odds, format or size from its line. */
    PriceBuilder quote(JsonNode quote) {
      PriceBuilder price =
          new PriceBuilder(book)
              .inPlay(market.path("live").booleanValue())
              .market(type.market(), type.stat())
              .period(UnabatedIds.period(word(market.path("periodTypeId"))))
              .subject(subject)
              .side(side(market, type.sides()))
              .line(number(quote.path("points")))
              .american(number(quote.path("price")))
              .feeIncluded(book.slug().equals("kalshi") ? true : null)
              .size(
                  book.kind() == Book.Kind.EXCHANGE ? number(quote.path("liquidity")) : null, "USD")
              .changedAt(Values.epochMs(quote.path("modifiedOn")))
              .names(names);
      return switch (word(quote.path("sourceFormat"))) {
        case "2" -> price.decimal(number(quote.path("sourcePrice")));
        case "4" -> price.probability(number(quote.path("sourcePrice")));
        default -> price;
      };
    }

    private @Nullable String sideOfTeam(JsonNode event) {
      String team = id(market.path("teamId"));
      boolean away = team != null && team.equals(text(event.path(AWAY).path("id")));
      boolean home = team != null && team.equals(text(event.path(HOME).path("id")));
      return away == home ? null : away ? AWAY : HOME;
    }

    private @Nullable String teamName(MappingInput input, JsonNode event, String side) {
      String name = listedTeam(input, event.path(side));
      name = name != null ? name : text(event.path(side).path(NAME));
      return name == null && side(market, type.sides()).equals(side)
          ? text(market.path("sideName"))
          : name;
    }

    private @Nullable String marketName(@Nullable String subType) {
      String betType = id(market.path("betTypeId"));
      String period = id(market.path("periodTypeId"));
      return betType == null
          ? null
          : "bet type "
              + betType
              + (subType == null ? "" : ", " + subType)
              + (period == null || period.equals("1") ? "" : ", period type " + period);
    }
  }

  /** Only the list of teams is matched on: an event spells its teams in other ways. */
  private static @Nullable String listedTeam(MappingInput input, JsonNode eventTeam) {
    return text(input.lookUp(TEAMS, text(eventTeam.path("id"))).path(NAME));
  }

  private static String side(JsonNode holder, List<String> sides) {
    int index = List.of("0", "1", "2").indexOf(word(holder.path("sideIndex")));
    return index >= 0 && index < sides.size() ? sides.get(index) : OTHER;
  }

  private static String points(JsonNode quote) {
    BigDecimal points = number(quote.path("points"));
    return points == null ? NO_POINTS : points.toPlainString();
  }

  /** The rule by which the job judges the main line. */
  private static boolean isOpen(JsonNode rung) {
    JsonNode disabled = rung.path("disabled");
    return word(rung.path("statusId")).equals("1")
        && (!rung.hasNonNull("disabled") || (disabled.isBoolean() && !disabled.booleanValue()))
        && rung.path("price").isNumber();
  }

  /** The year 1 means "not set". Any other time that cannot be read may be past. */
  private static boolean isReadable(JsonNode expiry) {
    return expiry.isMissingNode()
        || expiry.isNull()
        || (expiry.isTextual()
            && (text(expiry) == null
                || expiry.textValue().startsWith("0001-")
                || Values.epochMs(expiry) != null));
  }

  private static String word(JsonNode value) {
    return Objects.requireNonNullElse(id(value), "");
  }
}
