package io.linekeeper.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * What the job said of a data topic. It vouches for nothing until its rows have been read: ask
 * {@link Trust}. Times are epoch milliseconds. An absent time is zero, and absent text is empty.
 *
 * @param topic the data topic's name
 * @param provider says how to read the topic's rows
 * @param state {@code live}, {@code syncing}, {@code down}, {@code halted} or {@code retired};
 *     empty for a record that is no status
 * @param reason why it is not live, as a short stable word
 * @param detail the same as a sentence
 * @param since when this state began
 * @param asOf for trusted rows, all that the job received up to this time is in the topic
 * @param validUntil after this time the status says nothing
 * @param lastFrameAt the provider's last frame or heartbeat
 * @param endOffsets by partition, exclusive
 * @param staleBooks the books that have gone quiet
 * @param liveScopes while syncing, the scopes that are proven
 * @param unprovenScopes while syncing, the others
 * @param freshSince while syncing on a healthy stream, nothing has been lost since this time
 * @param auditedAt when the stalest scope was last compared with the provider in full
 * @param doubts how many keys are in doubt
 * @param owner the submission that wrote it
 * @param writtenAt the record's timestamp
 */
public record TopicStatus(
    String topic,
    String provider,
    String state,
    String reason,
    String detail,
    long since,
    long asOf,
    long validUntil,
    long lastFrameAt,
    List<Long> endOffsets,
    List<String> staleBooks,
    List<String> liveScopes,
    List<String> unprovenScopes,
    long freshSince,
    long auditedAt,
    long doubts,
    String owner,
    long writtenAt) {

  /** Copies the lists. */
  public TopicStatus {
    endOffsets = List.copyOf(endOffsets);
    staleBooks = List.copyOf(staleBooks);
    liveScopes = List.copyOf(liveScopes);
    unprovenScopes = List.copyOf(unprovenScopes);
  }

  /** Reads a record of the status topic. One that is no status trusts nothing. */
  public static TopicStatus parse(String topic, byte @Nullable [] value, long writtenAt) {
    JsonNode json;
    try {
      json = value == null ? MissingNode.getInstance() : Json.MAPPER.readTree(value);
    } catch (IOException | NumberFormatException e) {
      json = MissingNode.getInstance();
    }
    return new TopicStatus(
        topic,
        text(json.path("provider")),
        text(json.path("state")),
        text(json.path("reason")),
        text(json.path("detail")),
        whole(json.path("since")),
        whole(json.path("asOf")),
        whole(json.path("validUntil")),
        whole(json.path("lastFrameAt")),
        list(json.path("endOffsets"), end -> end.isIntegralNumber() ? whole(end) : Long.MAX_VALUE),
        list(json.path("staleBooks"), TopicStatus::text),
        list(json.path("liveScopes"), TopicStatus::text),
        list(json.path("unprovenScopes"), TopicStatus::text),
        whole(json.path("freshSince")),
        whole(json.path("auditedAt")),
        whole(json.path("doubts")),
        text(json.path("owner")),
        writtenAt);
  }

  private static String text(JsonNode value) {
    return value.isTextual() ? value.textValue() : "";
  }

  private static long whole(JsonNode value) {
    return value.isInt() || value.isLong() ? value.longValue() : 0;
  }

  private static <T> List<T> list(JsonNode array, Function<JsonNode, T> item) {
    return StreamSupport.stream(array.spliterator(), false).map(item).toList();
  }
}
