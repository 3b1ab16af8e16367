package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lines: the provider's merge, applied to a line and again to each of its alternates.
 *
 * @param linksRequired whether an open price is withheld while it has no deep link
 */
record LineRules(boolean linksRequired) implements RowRules, ScanRules, DriftRules {
  private static final String MARKET = "market";
  private static final long AVAILABLE = 1;

  /** Fields that only a board has, and that stay true when the line's points change. */
  private static final List<String> FROM_BOARDS = List.of(MARKET, "openerPrice", "openerPoints");

  /**
   * The stream spells out nulls. An update that leaves one of these out says nothing of it, and a
   * lost update may have set it, even if the held line has no such field.
   */
  private static final List<String> QUOTED =
      List.of(
          "price",
          "statusId",
          "disabled",
          "points",
          "sourcePrice",
          "liquidity",
          "freshnessExpiresAt",
          AlternateLines.FIELD);

  @Override
  public Version version(Json row) {
    return EntityRules.versionOf(row);
  }

  @Override
  public Json merge(Json held, Json update) {
    Json alternates = AlternateLines.combine(update, held, LineRules::mergeAlternate);
    Json merged = AlternateLines.with(DeepLinks.merge(held, update), alternates);
    Json market = update.get(MARKET);
    Json heldMarket = held.get(MARKET);
    if (!market.isMissing() && heldMarket.isObject() && !market.equals(heldMarket)) {
      // The stream writes null for what it does not send, and no line ever loses its market.
      merged =
          merged.with(
              MARKET, market.isObject() ? MarketRules.update(heldMarket, market) : heldMarket);
    }
    // Only an update with the held version can be a repeat in another spelling.
    return update.get("sequenceNumber").equals(held.get("sequenceNumber"))
        ? RowEquivalence.orHeld(held, merged)
        : merged;
  }

  private static Json mergeAlternate(Json update, Json held) {
    return isBehind(update, held) ? held : DeepLinks.merge(held, update);
  }

  @Override
  public boolean isWhole(Json held, Json update) {
    for (String name : QUOTED) {
      if (update.get(name).isMissing()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean hasOlderPart(Json held, Json other) {
    // Keeping the held alternate wherever it is ahead changes the list only if one is.
    return AlternateLines.combine(
            other, held, (entry, before) -> isBehind(entry, before) ? before : entry)
        != null;
  }

  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return held.isMissing()
        || Stream.of("price", "points", "statusId")
            .anyMatch(name -> !RowEquivalence.same(held.get(name), scanned.get(name)))
        || held.get("disabled").isUnsetOr(false) != scanned.get("disabled").isUnsetOr(false);
  }

  /** The price may have a new name. */
  @Override
  public boolean showsFlow(Json update) {
    return update.get("price").hasValue();
  }

  @Override
  public Json reload(Json held, Json scanned) {
    if (held.isMissing()) {
      return scanned;
    }
    // A label or a link alone is no reason to give up the fields that only the stream has.
    Json row = supplement(held, scanned);
    return RowEquivalence.orHeld(
        row, scanned.with(MARKET, MarketRules.fill(row.get(MARKET), scanned.get(MARKET))));
  }

  @Override
  public Json supplement(Json held, Json scanned) {
    Json alternates = AlternateLines.combine(held, scanned, DeepLinks::attach);
    Json row = AlternateLines.with(DeepLinks.attach(held, scanned), alternates);
    for (String name : FROM_BOARDS) {
      if (!row.get(name).hasValue() && scanned.get(name).hasValue()) {
        row = row.with(name, scanned.get(name));
      }
    }
    return withLabels(row, scanned);
  }

  private static Json withLabels(Json row, Json scanned) {
    Json market = MarketRules.withLabels(row.get(MARKET), scanned.get(MARKET));
    return market.equals(row.get(MARKET)) ? row : row.with(MARKET, market);
  }

  @Override
  public int lack(Json row) {
    int lack = row.get(MARKET).hasValue() ? 0 : 1;
    lack = addLack(lack, row);
    for (Json alternate : row.get(AlternateLines.FIELD).elements()) {
      lack = addLack(lack, alternate);
    }
    return lack;
  }

  /** A quote with no price, such as a line that only carries alternates, has nothing to link to. */
  private static int addLack(int lack, Json quote) {
    return DeepLinks.has(quote) || !quote.get("price").hasValue()
        ? lack
        : (31 * lack + quote.get("points").hashCode()) | Integer.MIN_VALUE;
  }

  @Override
  public Json visible(Json row) {
    if (!linksRequired) {
      return row;
    }
    return mayShow(row) ? AlternateLines.keep(row, LineRules::mayShow) : Json.MISSING;
  }

  /** News that a price cannot be taken is never held back for a link. */
  private static boolean mayShow(Json quote) {
    return DeepLinks.has(quote) || isClosed(quote);
  }

  @Override
  public Offer offer(Json row) {
    Json expiry = row.get("freshnessExpiresAt");
    long expiresAtMs = Timestamps.epochMs(expiry);
    // The year 1 means "not set". Any other time that cannot be read may be past.
    boolean knowsExpiry =
        expiresAtMs != Version.ABSENT
            || RowEquivalence.isBlank(expiry)
            || expiry.textOr("").startsWith("0001-");
    return new Offer(
        row.get("statusId").hasValue() && !isClosed(row) && knowsExpiry,
        expiresAtMs == Version.ABSENT ? 0 : expiresAtMs);
  }

  private static boolean isClosed(Json quote) {
    Json status = quote.get("statusId");
    return (status.hasValue() && status.longOr(0) != AVAILABLE)
        || !quote.get("disabled").isUnsetOr(false)
        || !quote.get("price").isNumber();
  }

  private static boolean isBehind(Json alternate, Json held) {
    return !held.isMissing()
        && !alternate.equals(held)
        && !EntityRules.versionOf(alternate).hasReached(EntityRules.versionOf(held));
  }
}
