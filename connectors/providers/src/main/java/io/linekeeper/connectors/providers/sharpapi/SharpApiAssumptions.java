package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.ArrayList;
import java.util.List;

/** What this package takes for granted of SharpAPI, as {@code probe} tries it. */
interface SharpApiAssumptions extends Assumptions {
  Framing framing();

  List<SharpApiChannel> channels();

  @Override
  default List<Claim> claims() {
    List<Claim> claims = new ArrayList<>();
    boolean hasOdds = channels().contains(SharpApiChannel.ODDS);
    claims.add(
        new Claim(
            RESUME,
            "A stream that is opened with a cursor is resumed, with no snapshot.",
            Subject.FRAME_AFTER_CURSOR,
            "connected",
            greeting -> greeting.get("resumed").isTrue()));
    // SSE resumes only a stream of odds alone.
    if (hasOdds && (framing() == Framing.WEBSOCKET || channels().size() == 1)) {
      claims.add(
          new Claim(
              "resume-offered",
              "The greeting does not say that resuming is off.",
              Subject.FRAME,
              "connected",
              greeting -> !greeting.get("resume").get("enabled").isFalse()));
    }
    if (framing() == Framing.WEBSOCKET) {
      claims.add(
          new Claim(
              "sequence",
              "The greeting has the sequence number that a resume starts from.",
              Subject.FRAME,
              "connected",
              greeting -> !CursorTracker.sequence(greeting).isEmpty()));
    }
    if (hasOdds) {
      claims.add(
          new Claim(
              "timestamps",
              "Odds from REST have a timestamp, which weighs them against the stream.",
              Subject.SCANNED_ROW,
              SharpApiChannel.ODDS.id,
              row -> Timestamps.epochMs(row.get("timestamp")) != Version.ABSENT));
      claims.add(
          new Claim(
              "prices",
              "A price on the stream is a number.",
              Subject.STREAMED_ROW,
              SharpApiChannel.ODDS.id,
              row ->
                  !row.get("odds_american").hasValue()
                      || row.get("odds_american").number() != null));
    }
    return claims;
  }

  @Override
  default List<String> fieldsReliedOn(String channel) {
    return SharpApiChannel.of(channel) == SharpApiChannel.ODDS
        ? List.of(OddsRules.EVENT, OddsRules.ACTIVE, "sportsbook", "odds_american", "timestamp")
        : List.of();
  }

  @Override
  default String frameType(Frame frame, Json data) {
    return framing() == Framing.SSE ? frame.event() : data.get("type").textOr("(no type)");
  }

  @Override
  default boolean answersKeyCheck(Json reply) {
    Json rows = reply.get("data");
    return rows.isArray()
        && !reply.get("success").isFalse()
        && reply.get("pagination").or(reply.get("meta").get("pagination")).isObject()
        && rows.elements().stream().allMatch(OddsRules::isFull);
  }
}
