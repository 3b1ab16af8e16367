package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.function.Predicate;

/**
 * For a {@link Feed} that declares what its code takes for granted, so that {@code probe} and
 * {@code check --online} can try it. Without these, a feed gets the checks that fit any provider.
 * The methods are pure. A frame's data is {@link Json#MISSING} where it is not JSON.
 */
public interface Assumptions {
  /** A claim of this name replaces the generic check, which is that a lost frame comes again. */
  String RESUME = "resume";

  /** The feed's own, or else the defaults. */
  static Assumptions of(Feed feed) {
    return feed instanceof Assumptions own ? own : new Assumptions() {};
  }

  default List<Claim> claims() {
    return List.of();
  }

  /** The fields of the channel's rows that the code reads, although any one row may lack them. */
  default List<String> fieldsReliedOn(String channel) {
    return List.of();
  }

  /** The name by which claims and reports know a frame. */
  default String frameType(Frame frame, Json data) {
    return frame.event().isEmpty() ? data.get("type").textOr("message") : frame.event();
  }

  /** Whether this is the provider's answer to {@link Feed#keyCheck}, and not just any JSON. */
  default boolean answersKeyCheck(Json reply) {
    return true;
  }

  /** What a claim is about. */
  enum Subject {
    /** The data of each frame of one type. */
    FRAME,
    /** The same, only on a stream that was opened with a cursor. */
    FRAME_AFTER_CURSOR,
    /** A list of two texts: the cursor that opened a stream, and the first that it then saved. */
    CURSORS,
    /** Each row or update of one channel that the stream gives. */
    STREAMED_ROW,
    /** Each row of one channel that REST gives. */
    SCANNED_ROW
  }

  /**
   * One assumption. It is broken if any subject fails the test.
   *
   * @param name a short stable word, unique in the feed
   * @param text the assumption as a sentence
   * @param of the frame type or the channel; empty for cursors
   */
  record Claim(String name, String text, Subject subject, String of, Predicate<Json> holds) {}
}
