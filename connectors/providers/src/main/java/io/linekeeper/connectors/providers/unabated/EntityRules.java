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

/**
 * Events, sources, teams and players: updates merge, and a REST row is the whole row.
 *
 * @param wholeFields what an update must spell out to be whole; none for a channel that only REST
 *     has
 */
record EntityRules(List<String> wholeFields) implements RowRules, ScanRules, DriftRules {
  static final EntityRules EVENTS =
      new EntityRules(List.of("statusId", "eventStart", "gameClock", "eventTeams"));
  static final EntityRules SOURCES = new EntityRules(List.of("name", "isActive", "statusId"));
  static final EntityRules UNSTREAMED = new EntityRules(List.of());

  /** What the stream never sends. */
  private static final Set<String> REST_ONLY = Set.of("disabledMarketTypeIds");

  /**
   * Whether the update sets the required fields, and all that have a value in the held row but for
   * these.
   */
  static boolean covers(Json held, Json update, List<String> required, Set<String> except) {
    return required.stream().noneMatch(name -> update.get(name).isMissing())
        && held.fields().entrySet().stream()
            .allMatch(
                field ->
                    !update.get(field.getKey()).isMissing()
                        || except.contains(field.getKey())
                        || Meaning.isBlank(field.getValue()));
  }

  static boolean isNewer(Json held, Json scanned) {
    return versionOf(scanned).comparedTo(versionOf(held)) == Version.Order.NEWER;
  }

  /** Every kind of row names its clocks alike, where it has them. */
  static Version versionOf(Json row) {
    return new Version(
        row.get("sequenceNumber").longOr(Version.ABSENT),
        Timestamps.epochMs(row.get("modifiedOn")));
  }

  static Json merged(Json held, Json update) {
    return held.isMissing() ? update : Meaning.orHeld(held, held.merge(update));
  }

  @Override
  public Version version(Json row) {
    return versionOf(row);
  }

  @Override
  public Json merge(Json held, Json update) {
    return merged(held, update);
  }

  @Override
  public boolean isWhole(Json held, Json update) {
    return covers(held, update, wholeFields, REST_ONLY);
  }

  /** A row's time may move with a field that only REST has, so its status has to differ too. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return !wholeFields.isEmpty()
        && isNewer(held, scanned)
        && Stream.of("statusId", "gameClock", "eventStart")
            .anyMatch(name -> !Meaning.same(held.get(name), scanned.get(name)));
  }

  @Override
  public Json reload(Json held, Json scanned) {
    return Meaning.orHeld(held, scanned);
  }
}
