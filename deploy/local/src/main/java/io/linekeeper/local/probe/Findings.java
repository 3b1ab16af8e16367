package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Assumptions.Claim;
import io.linekeeper.connectors.api.Assumptions.Subject;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.recording.SecretMask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** All that a probe has found so far. Its texts are not yet masked. */
final class Findings {
  /** A provider that names each frame anew must not fill the memory or the screen. */
  private static final int MAX_LISTED = 50;

  private static final int EXAMPLE_CHARS = 400;

  final Assumptions declared;

  private final List<Claim> claims;
  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private final Map<String, Long> unknownFrames = new TreeMap<>();
  private final Set<String> notices = new LinkedHashSet<>();

  /** Only of the channels that have had a row. */
  private final Map<String, List<String>> unseenFields = new TreeMap<>();

  private long frames;

  Findings(Feed feed) {
    declared = Assumptions.of(feed);
    claims = declared.claims();
    Stream.of(Check.values()).forEach(check -> tallies.put(check.word(), new Tally(check.text)));
    claims.forEach(claim -> tallies.put(claim.name(), new Tally(claim.text())));
  }

  Tally of(Check check) {
    return Objects.requireNonNull(tallies.get(check.word()));
  }

  boolean declaresResume() {
    return claims.stream().anyMatch(claim -> claim.name().equals(Assumptions.RESUME));
  }

  long frames() {
    return frames;
  }

  void frame(String type, Json data, boolean afterCursor) {
    frames++;
    test(Subject.FRAME, type, data);
    if (afterCursor) {
      test(Subject.FRAME_AFTER_CURSOR, type, data);
    }
  }

  void row(Subject subject, String channel, Json row) {
    test(subject, channel, row);
    unseenFields
        .computeIfAbsent(channel, unused -> new ArrayList<>(declared.fieldsReliedOn(channel)))
        .removeIf(field -> !row.get(field).isMissing());
  }

  void unknownFrame(String type) {
    boolean listed = unknownFrames.size() < MAX_LISTED || unknownFrames.containsKey(type);
    unknownFrames.merge(listed ? type : "(others)", 1L, Long::sum);
  }

  void notice(String message) {
    if (notices.size() < MAX_LISTED) {
      notices.add(message);
    }
  }

  Report report(Feed feed, Report.Run run, List<Report.Topic> topics, SecretMask mask) {
    // The cut comes last, so that it leaves no half of a secret.
    UnaryOperator<String> quote =
        text -> {
          String masked = mask.apply(text).replaceAll("\\s+", " ");
          return masked.length() <= EXAMPLE_CHARS
              ? masked
              : masked.substring(0, EXAMPLE_CHARS) + "…";
        };
    List<Report.Assumption> grades = new ArrayList<>();
    tallies.forEach((name, tally) -> grades.add(tally.grade(name, quote)));
    Map<String, Long> unknown = new TreeMap<>();
    unknownFrames.forEach((type, count) -> unknown.merge(quote.apply(type), count, Long::sum));
    List<String> unseen = new ArrayList<>();
    unseenFields.forEach(
        (channel, fields) -> fields.forEach(one -> unseen.add(channel + "." + one)));
    return new Report(
        feed.name(),
        feed.provider(),
        run,
        grades,
        unknown,
        unseen,
        notices.stream().map(quote).toList(),
        topics);
  }

  void test(Subject subject, String of, Json data) {
    for (Claim claim : claims) {
      if (claim.subject() == subject && claim.of().equals(of)) {
        Objects.requireNonNull(tallies.get(claim.name()))
            .count(claim.holds().test(data), data::toString);
      }
    }
  }
}
