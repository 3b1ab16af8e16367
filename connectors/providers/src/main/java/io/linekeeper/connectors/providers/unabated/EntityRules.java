package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Events, sources, teams and players: updates merge, and a REST row is the whole row. */
sealed class EntityRules implements RowRules, ScanRules, DriftRules
    permits EventRules, MarketRules {
  /** What the stream never sends. */
  private static final Set<String> REST_ONLY = Set.of("disabledMarketTypeIds");

  static final EntityRules SOURCES = new EntityRules(REST_ONLY, "name", "isActive", "statusId");
  static final EntityRules UNSTREAMED = new EntityRules(REST_ONLY);

  private final Set<String> optionalFields;

  /** What an update must spell out to be whole; none for a channel that only REST has. */
  private final List<String> wholeFields;

  EntityRules(Set<String> optionalFields, String... wholeFields) {
    this.optionalFields = optionalFields;
    this.wholeFields = List.of(wholeFields);
  }

  /** Every kind of row names its clocks alike, where it has them. */
  static Version versionOf(Json row) {
    long sequence = row.get("sequenceNumber").longOr(Version.ABSENT);
    return new Version(sequence, Timestamps.epochMs(row.get("modifiedOn")));
  }

  @Override
  public Version version(Json row) {
    return versionOf(row);
  }

  @Override
  public Json merge(Json held, Json update) {
    return held.isMissing() ? update : RowEquivalence.orHeld(held, apply(held, update));
  }

  Json apply(Json held, Json update) {
    return held.merge(update);
  }

  /** The update must also set every held field that has a value, but for the optional ones. */
  @Override
  public boolean isWhole(Json held, Json update) {
    return wholeFields.stream().noneMatch(name -> update.get(name).isMissing())
        && held.fields().keySet().stream()
            .filter(name -> update.get(name).isMissing() && !optionalFields.contains(name))
            .allMatch(name -> RowEquivalence.isBlank(held.get(name)));
  }

  /** A row's time may move with a field that only REST has, so its status has to differ too. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return !wholeFields.isEmpty()
        && version(scanned).comparedTo(version(held)) == Version.Order.NEWER
        && Stream.of("statusId", "gameClock", "eventStart")
            .anyMatch(name -> !RowEquivalence.same(held.get(name), scanned.get(name)));
  }

  @Override
  public Json reload(Json held, Json scanned) {
    return RowEquivalence.orHeld(held, scanned);
  }
}
