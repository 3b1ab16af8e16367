package io.linekeeper.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a stream. Only SSE carries {@code event} and {@code id}.
 *
 * @param subject the rows whose change it tells of, if any; this is not sent
 */
public record Frame(
    @Nullable String event, @Nullable String id, String data, @Nullable Subject subject) {

  /** Some keys of one channel. */
  public record Subject(String channel, List<String> keys) {}

  public Frame(@Nullable String event, @Nullable String id, String data) {
    this(event, id, data, null);
  }

  public static Frame of(JsonNode data) {
    return new Frame(null, null, data.toString());
  }

  public static Frame event(String event, JsonNode data) {
    return new Frame(event, null, data.toString());
  }

  public Frame withId(@Nullable String newId) {
    return new Frame(event, newId, data, subject);
  }

  public Frame about(String channel, List<String> keys) {
    return new Frame(event, id, data, new Subject(channel, keys));
  }

  public Frame withEvent(String newEvent) {
    return new Frame(newEvent, id, data, subject);
  }

  /** The same frame with one piece of its text replaced wherever it stands. */
  public Frame replacing(String text, String replacement) {
    return new Frame(event, id, data.replace(text, replacement), subject);
  }

  /** The same frame with its JSON cut short. */
  Frame garbled() {
    return new Frame(event, id, data.substring(0, data.length() / 2), subject);
  }
}
