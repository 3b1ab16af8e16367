package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Prices;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A line's alternates. Neighbouring lines take turns at the three ways of identifying a rung. */
final class Ladder {
  private enum Identity {
    OWN_ID,
    PARENTS_ID,
    /**
     * Such a ladder also has a null entry, a rung at the main points, null market ids, and
     * timestamps that mean "not set".
     */
    NO_ID
  }

  private static final double[] STEPS = {-3, -1.5, 1.5};

  private Ladder() {}

  static List<ObjectNode> rungs(JsonNode alternateLines) {
    List<ObjectNode> rungs = new ArrayList<>();
    for (JsonNode entry : alternateLines) {
      if (entry instanceof ObjectNode rung) {
        rungs.add(rung);
      }
    }
    return rungs;
  }

  static void restartSequence(ObjectNode rung, long versionMs) {
    rung.putNull("modifiedOn").put("sequenceNumber", 1L);
  }

  static void stepSequenceBack(ObjectNode rung, long versionMs) {
    Versions.stamp(rung, rung.path("sequenceNumber").asLong(), versionMs);
  }

  /** Prices new rungs around the line's points, now and then leaving one out. */
  static void rebuild(ObjectNode line, long versionMs, Random random) {
    long lineId = line.path("marketLineId").asLong();
    Identity identity = Identity.values()[(int) (lineId % Identity.values().length)];
    ArrayNode ladder = line.putArray("alternateLines");
    int withdrawn = random.nextInt(3 * STEPS.length);
    for (int i = 0; i < STEPS.length; i++) {
      if (i == withdrawn) {
        continue;
      }
      double step = identity == Identity.NO_ID && i == 1 ? 0 : STEPS[i];
      ObjectNode rung = ladder.addObject();
      rung.put("marketSourceId", line.path("marketSourceId").asLong());
      rung.put("points", line.path("points").asDouble() + step);
      rung.put("price", Prices.american(0.5 + 0.03 * step + 0.04 * random.nextDouble()));
      rung.put("statusId", 1).put("disabled", false).putNull("liquidity");
      Versions.stamp(rung, versionMs, versionMs);
      switch (identity) {
        case OWN_ID -> rung.put("marketLineId", 10 * lineId + i).put("alternateNumber", i + 1);
        case PARENTS_ID -> rung.put("marketLineId", lineId).put("alternateNumber", 1);
        case NO_ID ->
            rung.putNull("marketId")
                .put("alternateNumber", 0)
                .put("modifiedOn", "0001-01-01T00:00:00");
      }
    }
    if (identity == Identity.NO_ID) {
      ladder.insertNull(1);
    }
  }
}
