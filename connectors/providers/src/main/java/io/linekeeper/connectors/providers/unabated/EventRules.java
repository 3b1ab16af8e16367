package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Events. An update lists the teams anew, but may leave out what REST said of who they are. */
final class EventRules extends EntityRules {
  private static final String TEAMS = "eventTeams";

  /** These change, so a held value may be one that a lost update has overtaken. */
  private static final Set<String> MOVING = Set.of("score", "sideIndex");

  EventRules() {
    super(Set.of(), "statusId", "eventStart", "gameClock", TEAMS);
  }

  @Override
  Json apply(Json held, Json update) {
    return describeTeams(held.merge(update), held);
  }

  @Override
  public Json supplement(Json held, Json scanned) {
    return describeTeams(held, scanned);
  }

  /** Gives each of the event's teams the fields that it lacks, and that it has in the other. */
  private static Json describeTeams(Json event, Json other) {
    Json teams = event.get(TEAMS);
    // A board lists its teams in a map, and so may REST's list of events.
    List<Json> known =
        Stream.concat(
                other.get(TEAMS).elements().stream(), other.get(TEAMS).fields().values().stream())
            .toList();
    List<Json> described = teams.elements().stream().map(team -> describe(team, known)).toList();
    return described.equals(teams.elements()) ? event : event.with(TEAMS, Json.array(described));
  }

  private static Json describe(Json team, List<Json> known) {
    Json id = team.get("teamId");
    Json before =
        known.stream()
            .filter(other -> id.hasValue() && id.sameValue(other.get("teamId")))
            .findFirst()
            .orElse(Json.EMPTY_OBJECT);
    Json described = team;
    for (Map.Entry<String, Json> field : before.fields().entrySet()) {
      String name = field.getKey();
      boolean lacks =
          name.equals("name") ? RowEquivalence.isBlank(team.get(name)) : team.get(name).isMissing();
      if (lacks && !MOVING.contains(name) && !RowEquivalence.isBlank(field.getValue())) {
        described = described.with(name, field.getValue());
      }
    }
    return described;
  }
}
