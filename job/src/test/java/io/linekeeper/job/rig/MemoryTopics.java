package io.linekeeper.job.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.SavedOffsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a job has written. It outlives the job, as Kafka does. Data topics go by channel,
 * {@linkplain MemoryJob#qualify qualified} if there are several feeds.
 */
public final class MemoryTopics {
  static final String REJECTS = "rejects";

  private final Map<String, MemoryLog> logs = new HashMap<>();
  private final List<Status> statuses = new ArrayList<>();
  private final List<RepairRequest> repairs = new ArrayList<>();

  /** Every record of a channel, oldest first. */
  public List<Outgoing> records(String channel) {
    return log(channel).records;
  }

  public void append(Outgoing record) {
    log(record.topic()).records.add(record);
  }

  /** Hides from read-back each record that a later one replaces, and the older removals. */
  public void compact(String channel, long removalsBeforeMs) {
    log(channel).compact(removalsBeforeMs);
  }

  /** Deletes the channel's topic, and creates it empty under another id. */
  public void makeAgain(String channel) {
    logs.put(channel, new MemoryLog(log(channel).id + "+"));
  }

  /** Loses all but the first so many records, as an unclean election does. */
  public void truncate(String channel, int kept) {
    log(channel).truncate(kept);
  }

  /** The channel read as a table: envelopes by key. */
  public Map<String, Json> envelopes(String channel) {
    Map<String, Json> table = new TreeMap<>();
    for (Outgoing record : records(channel)) {
      table.compute(
          new String(record.key(), UTF_8),
          (key, before) -> record.value() == null ? null : value(record));
    }
    return table;
  }

  /** The channel read as a table: rows by key. */
  public Map<String, Json> rows(String channel) {
    Map<String, Json> table = envelopes(channel);
    table.replaceAll((key, envelope) -> envelope.get("row"));
    return table;
  }

  /** Each row that a key has had, with {@link Json#MISSING} for a removal. */
  public List<Json> history(String channel, String key) {
    return records(channel).stream()
        .filter(record -> new String(record.key(), UTF_8).equals(key))
        .map(record -> value(record).get("row"))
        .toList();
  }

  public List<Json> rejects() {
    return records(REJECTS).stream().map(MemoryTopics::value).toList();
  }

  /** Every status of every channel, oldest first. */
  public List<Status> statuses() {
    return statuses;
  }

  /** The channel's newest status, or null. */
  public Status status(String channel) {
    for (int i = statuses.size() - 1; i >= 0; i--) {
      if (statuses.get(i).topic().channel().equals(channel)) {
        return statuses.get(i);
      }
    }
    return null;
  }

  public List<RepairRequest> repairs() {
    return repairs;
  }

  SavedOffsets end(String channel) {
    return new SavedOffsets(log(channel).id, List.of((long) records(channel).size()), List.of(0));
  }

  List<Outgoing> read(String channel, SavedOffsets from) {
    return log(channel).read(offset(from));
  }

  boolean continuesFrom(String channel, SavedOffsets saved) {
    return log(channel).keepsRemovalsFrom(offset(saved));
  }

  private MemoryLog log(String channel) {
    return logs.computeIfAbsent(channel, MemoryLog::new);
  }

  private static int offset(SavedOffsets saved) {
    return saved.offsets().isEmpty() ? 0 : Math.toIntExact(saved.offsets().get(0));
  }

  private static Json value(Outgoing record) {
    return record.value() == null ? Json.MISSING : JsonInput.parse(Slice.of(record.value()));
  }
}
