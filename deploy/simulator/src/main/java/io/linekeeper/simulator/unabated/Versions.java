package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;

/** Gives one channel's rows versions that rise with every change, even within a millisecond. */
final class Versions {
  /** A {@code sequenceNumber} reads like epoch milliseconds, a second before its timestamp. */
  static final long SEQUENCE_LEAD_MS = 1_000;

  private static final DateTimeFormatter ZONELESS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'4102'").withZone(ZoneOffset.UTC);

  private static final DateTimeFormatter ZONED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'18Z'").withZone(ZoneOffset.UTC);

  private final Map<String, Long> latestMs = new HashMap<>();

  long next(String key, long nowMs) {
    return latestMs.merge(key, nowMs, (latest, now) -> Math.max(latest + 1, now));
  }

  long latest(String key) {
    return latestMs.getOrDefault(key, 0L);
  }

  static String timestamp(long atMs) {
    return Instant.ofEpochMilli(atMs).toString();
  }

  /** Every other book's timestamps have seven fraction digits and no zone; the rest have five. */
  static void stamp(ObjectNode row, long sequenceAtMs, long modifiedAtMs) {
    boolean zoneless = row.path("marketSourceId").asLong(1) % 2 == 0;
    row.put("sequenceNumber", sequenceAtMs - SEQUENCE_LEAD_MS);
    row.put("modifiedOn", (zoneless ? ZONELESS : ZONED).format(Instant.ofEpochMilli(modifiedAtMs)));
  }
}
