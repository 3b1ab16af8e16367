package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.function.Predicate;

/** What this package takes for granted of Unabated, as {@code probe} tries it. */
interface UnabatedAssumptions extends Assumptions {
  List<String> channels();

  @Override
  default List<Claim> claims() {
    String lines = UnabatedChannel.LINES.word;
    Predicate<Json> versioned = line -> !EntityRules.versionOf(line).equals(Version.NONE);
    if (!channels().contains(lines)) {
      return List.of();
    }
    return List.of(
        new Claim(
            "streamed-versions",
            "A line on the stream has a sequenceNumber or a modifiedOn.",
            Subject.STREAMED_ROW,
            lines,
            versioned),
        new Claim(
            "board-versions",
            "A line on a board has a sequenceNumber or a modifiedOn.",
            Subject.SCANNED_ROW,
            lines,
            versioned),
        new Claim(
            "statuses",
            "A line on a board has a statusId, without which it is never offerable.",
            Subject.SCANNED_ROW,
            lines,
            line -> line.get("statusId").isNumber()),
        new Claim(
            "prices",
            "A price on the stream is a number.",
            Subject.STREAMED_ROW,
            lines,
            line -> !line.get("price").hasValue() || line.get("price").isNumber()));
  }

  @Override
  default List<String> fieldsReliedOn(String channel) {
    return switch (UnabatedChannel.named(channel)) {
      case LINES ->
          List.of(
              "sequenceNumber",
              "modifiedOn",
              "price",
              "points",
              "sourcePrice",
              "liquidity",
              "statusId",
              "disabled",
              "freshnessExpiresAt",
              "alternateLines");
      case EVENTS, MARKETS -> List.of("modifiedOn");
      default -> List.of();
    };
  }

  @Override
  default boolean answersKeyCheck(Json reply) {
    return reply.get("success").isTrue() && !IdCatalog.index(reply.get("data")).isEmpty();
  }
}
