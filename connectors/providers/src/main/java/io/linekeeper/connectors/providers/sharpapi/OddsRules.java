package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Odds rows. Their {@code timestamp} says when SharpAPI last handled the row, changed or not. It is
 * no version, and serves only to weigh a REST row against a streamed one.
 */
final class OddsRules implements RowRules, ScanRules, DriftRules {
  static final String ACTIVE = "is_active";
  static final String EVENT = "event_id";
  private static final String TIMESTAMP = "timestamp";

  /** Nothing trails the stream by this much, so two stamps this far apart show a wrong clock. */
  private static final long MAX_TRAIL_MS = 24 * 3_600_000;

  private static final List<String> SELECTION_FIELDS =
      List.of("selection", "selection_type", "team_side", "player_name", "market_type");
  private static final Pattern NO_WORD = Pattern.compile("[-+.\\d\\s]");

  private static final Offer OPEN = new Offer(true, 0);
  private static final Offer CLOSED = new Offer(false, 0);

  /** A compact delta never names its book. */
  static boolean isFull(Json row) {
    return !row.get("sportsbook").isMissing();
  }

  /** Real data has ids that cover both teams of a team total. A label may hold the line. */
  @Override
  public boolean areDifferentThings(Json one, Json other) {
    return SELECTION_FIELDS.stream()
        .anyMatch(name -> differInWords(one.get(name), other.get(name)));
  }

  private static boolean differInWords(Json one, Json other) {
    return one.hasValue()
        && other.hasValue()
        && !one.equals(other)
        && !words(one).equalsIgnoreCase(words(other));
  }

  private static String words(Json label) {
    return NO_WORD.matcher(label.textOr("")).replaceAll("");
  }

  static Offer offer(Json row, boolean suspended) {
    Json price = row.get("odds_american").or(row.get("odds_decimal"));
    return !suspended && price.number() != null ? OPEN : CLOSED;
  }

  @Override
  public Json merge(Json held, Json update) {
    Json merged = RowRules.super.merge(held, update);
    // A whole row that leaves the flag out is active, so the held suspension must not survive.
    boolean reopened =
        merged.get(ACTIVE).isFalse() && update.get(ACTIVE).isMissing() && isFull(update);
    return reopened ? merged.without(ACTIVE) : merged;
  }

  /** A compact delta is a {@code PATCH}, so every {@code MERGE} is a full row. */
  @Override
  public boolean isWhole(Json held, Json update) {
    return true;
  }

  /** Names and start times are not pushed when they change. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    if (areDifferentThings(held, scanned)) {
      return false;
    }
    return held.get(ACTIVE).isUnsetOr(true) != scanned.get(ACTIVE).isUnsetOr(true)
        || Stream.of("odds_american", "line")
            .anyMatch(
                name ->
                    scanned.get(name).hasValue() && !held.get(name).sameValue(scanned.get(name)));
  }

  /** Suspensions have a frame type of their own, and the price may have a new name. */
  @Override
  public boolean showsFlow(Json update) {
    return !update.get(ACTIVE).isFalse() && update.get("odds_american").hasValue();
  }

  @Override
  public String part(Json row) {
    return row.get(EVENT).textOr("");
  }

  @Override
  public boolean isStale(Json held, Json other) {
    long otherMs = Timestamps.epochMs(other.get(TIMESTAMP));
    long heldMs = Timestamps.epochMs(held.get(TIMESTAMP));
    return otherMs != Version.ABSENT && otherMs < heldMs && heldMs - MAX_TRAIL_MS < otherMs;
  }

  @Override
  public long madeAtMs(Json update) {
    return Timestamps.epochMs(update.get(TIMESTAMP));
  }

  /** Every row's timestamp moves all the time, and that alone is not worth a record. */
  @Override
  public Json reload(Json held, Json scanned) {
    return held.without(TIMESTAMP).sameValue(scanned.without(TIMESTAMP)) ? held : scanned;
  }

  @Override
  public Offer offer(Json row) {
    return offer(row, !row.get(ACTIVE).isUnsetOr(true));
  }
}
