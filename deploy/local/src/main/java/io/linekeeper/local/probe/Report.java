package io.linekeeper.local.probe;

import java.util.List;
import java.util.Map;

/**
 * What a probe has found, with no secret in it. {@code --json} prints it under these names.
 *
 * @param unknownFrames how often each type came that the provider's code does not know
 * @param unseenFields as {@code channel.field}: those that we rely on, and that no row had
 * @param notices what the provider said that needs no action from the job
 */
public record Report(
    String feed,
    String provider,
    Run run,
    List<Assumption> assumptions,
    Map<String, Long> unknownFrames,
    List<String> unseenFields,
    List<String> notices,
    List<Topic> topics) {
  public static final String HELD = "held";
  public static final String BROKEN = "broken";
  public static final String NOT_SEEN = "not seen";

  /** How much has been seen. */
  public record Run(String startedAt, long seconds, long frames, long requests) {}

  /**
   * One assumption's grade.
   *
   * @param count of the cases against it if it is broken, and otherwise of those for it
   */
  public record Assumption(String name, String text, String grade, long count, String example) {}

  /** What the job would hold and say at the end. The reason is empty while it is live. */
  public record Topic(String channel, int rows, String state, String reason) {}

  /** The names of the assumptions that have this grade. */
  public List<String> graded(String grade) {
    return assumptions.stream()
        .filter(one -> one.grade().equals(grade))
        .map(Assumption::name)
        .toList();
  }
}
