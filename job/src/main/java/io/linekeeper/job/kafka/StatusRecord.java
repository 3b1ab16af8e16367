package io.linekeeper.job.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A record of the status topic.
 *
 * @param endOffsets by partition, exclusive; empty unless the status gives trust
 * @param owner the submission that wrote it
 */
public record StatusRecord(Status status, List<Long> endOffsets, String owner) {

  /** The reason on a submission's claim. */
  static final String STARTING = "starting";

  /** The reason on the last status of a job that was stopped, cancelled or is restarting. */
  static final String STOPPED = "stopped";

  /** Null for a record that is not a status. */
  public static @Nullable StatusRecord parse(byte @Nullable [] value) {
    try {
      Json json = JsonInput.parse(value == null ? Slice.EMPTY : Slice.of(value));
      String feed = json.get("feed").text();
      String channel = json.get("channel").text();
      if (feed == null || channel == null) {
        return null;
      }
      return new StatusRecord(
          new Status(
              new TopicId(feed, channel),
              json.get("provider").textOr(""),
              Status.State.valueOf(json.get("state").textOr("").toUpperCase(Locale.ROOT)),
              json.get("reason").text(),
              json.get("detail").text(),
              json.get("since").longOr(0),
              json.get("asOf").longOr(0),
              json.get("validUntil").longOr(0),
              json.get("lastFrameAt").longOr(0),
              texts(json.get("staleBooks")),
              new Status.Proof(
                  texts(json.get("liveScopes")),
                  texts(json.get("unprovenScopes")),
                  json.get("freshSince").longOr(0),
                  json.get("auditedAt").longOr(0)),
              new Status.Counts(
                  json.get("doubts").longOr(0),
                  json.get("discarded").longOr(0),
                  json.get("corrected").longOr(0)),
              json.get("nextTryAt").longOr(0)),
          json.get("endOffsets").elements().stream().map(offset -> offset.longOr(0)).toList(),
          json.get("owner").textOr(""));
    } catch (UnreadableException | IllegalArgumentException e) {
      return null;
    }
  }

  /** Whether a consumer may trust the topic at this time. */
  public boolean isLive(long nowMs) {
    return status.state() == Status.State.LIVE && !isExpired(nowMs);
  }

  public boolean isExpired(long nowMs) {
    return status.isExpired(nowMs);
  }

  public Json toJson() {
    return Json.EMPTY_OBJECT
        .with("feed", Json.of(status.topic().feed()))
        .with("channel", Json.of(status.topic().channel()))
        .with("provider", orNull(status.provider().isEmpty() ? null : status.provider()))
        .with("state", Json.of(status.state().word()))
        .with("reason", orNull(status.reason()))
        .with("detail", orNull(status.detail()))
        .with("nextTryAt", status.nextTryAt() == 0 ? Json.MISSING : Json.of(status.nextTryAt()))
        .with("since", Json.of(status.since()))
        .with("asOf", Json.of(status.asOf()))
        .with("validUntil", Json.of(status.validUntil()))
        .with("lastFrameAt", orNull(status.lastFrameAt()))
        .with("endOffsets", Json.array(endOffsets.stream().map(Json::of).toList()))
        .with("staleBooks", array(status.staleBooks()))
        .with("liveScopes", array(status.proof().liveScopes()))
        .with("unprovenScopes", array(status.proof().unprovenScopes()))
        .with("freshSince", orNull(status.proof().freshSince()))
        .with("auditedAt", orNull(status.proof().auditedAt()))
        .with("doubts", Json.of(status.counts().doubts()))
        .with("discarded", Json.of(status.counts().discarded()))
        .with("corrected", Json.of(status.counts().corrected()))
        .with("owner", Json.of(owner));
  }

  /** Whether its writer will write no more to the topic. */
  boolean letsGo() {
    return status.state() == Status.State.RETIRED
        || Status.RELEASED.equals(status.reason())
        || STOPPED.equals(status.reason());
  }

  public Outgoing toOutgoing(Topics topics, long atMs) {
    byte[] key = topics.data(status.topic()).getBytes(UTF_8);
    return new Outgoing(topics.status(), key, toJson().slice().toArray(), null, atMs);
  }

  private static List<String> texts(Json list) {
    return list.elements().stream().map(text -> text.textOr("")).toList();
  }

  private static Json array(List<String> texts) {
    return Json.array(texts.stream().map(Json::of).toList());
  }

  private static Json orNull(long time) {
    return time == 0 ? Json.NULL : Json.of(time);
  }

  private static Json orNull(@Nullable String text) {
    return text == null ? Json.NULL : Json.of(text);
  }
}
