package io.linekeeper.connectors.unabated;

import io.linekeeper.connectors.dialect.RowRules;
import io.linekeeper.connectors.dialect.Timestamps;
import io.linekeeper.connectors.json.Json;
import io.linekeeper.schema.Version;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Events, sources, teams and players: updates merge, and a REST row is the whole row.
 *
 * @param streamed false for a channel that only REST has
 */
record EntityRules(boolean streamed) implements RowRules {
  /** What the stream never sends. */
  private static final Set<String> REST_ONLY = Set.of("disabledMarketTypeIds");

  /** Whether the update sets every field that has a value in the held row, but for these. */
  static boolean covers(Json held, Json update, Set<String> except) {
    return held.fields().entrySet().stream()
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
    return covers(held, update, REST_ONLY);
  }

  /** A row's time may move with a field that only REST has, so its status has to differ too. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return streamed
        && isNewer(held, scanned)
        && Stream.of("statusId", "gameClock", "eventStart")
            .anyMatch(name -> !Meaning.same(held.get(name), scanned.get(name)));
  }

  @Override
  public Json reload(Json held, Json scanned) {
    return Meaning.orHeld(held, scanned);
  }
}
