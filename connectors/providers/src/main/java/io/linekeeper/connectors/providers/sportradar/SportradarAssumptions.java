package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** What this package takes for granted of Sportradar, as {@code probe} tries it. */
interface SportradarAssumptions extends Assumptions {
  List<PushChannel> channels();

  RowRules rules(String channel);

  @Override
  default List<Claim> claims() {
    List<Claim> claims = new ArrayList<>();
    // A replay has no mark, and need not repeat a message, so the id is the only sign of one.
    claims.add(
        new Claim(
            RESUME,
            "A resume is answered with the session that it names.",
            Subject.CURSORS,
            "",
            cursors ->
                cursors.elements().stream()
                        .map(cursor -> cursor.textOr("").replaceFirst("^\\d+ ", ""))
                        .distinct()
                        .count()
                    == 1));
    if (channels().contains(PushChannel.EVENTS)) {
      String events = PushChannel.EVENTS.word();
      RowRules rules = rules(events);
      claims.add(
          new Claim(
              "versions",
              "A pushed play that REST lists too says when it was made or last changed.",
              Subject.STREAMED_ROW,
              events,
              play ->
                  !ScanRules.of(rules).sweepable(play)
                      || !rules.version(play).equals(Version.NONE)));
    }
    return claims;
  }

  @Override
  default List<String> fieldsReliedOn(String channel) {
    return PushChannel.of(channel) == PushChannel.EVENTS ? List.of("id", "sequence") : List.of();
  }

  /** A message has no type, so it is known by its outer fields and those of its payload. */
  @Override
  default String frameType(Frame frame, Json data) {
    return String.join(",", new TreeSet<>(data.fields().keySet()))
        + (data.get("payload").isObject()
            ? new TreeSet<>(data.get("payload").fields().keySet())
            : "");
  }

  @Override
  default boolean answersKeyCheck(Json reply) {
    return ScheduleScan.isSchedule(reply);
  }
}
