package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.Line.Kind;
import io.linekeeper.local.recording.RecordingReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers a probe from a recording, with no socket and no waiting. With the settings and the
 * release that made it, the probe makes the same requests at the same times. Otherwise each request
 * gets the oldest unused answer for its path, when that is due.
 */
public final class RecordedNetwork implements Network {
  private static final String ORIGIN = "^\\w+://[^/?]*";

  private final RecordingReader reader;
  private final String baseUrl;
  private final List<Line> unanswered = new ArrayList<>();

  /** By the recording's number of the exchange: its request, and then what has come for it. */
  private final Map<Integer, List<Line>> unasked = new LinkedHashMap<>();

  private final Map<Integer, Integer> exchangeByRecorded = new HashMap<>();
  private final Deque<Line> due = new ArrayDeque<>();
  private Line ahead;

  public RecordedNetwork(RecordingReader reader, Feed feed) {
    Line start = reader.start();
    if (!start.text("provider").equals(feed.provider())
        || !start.text("channels").equals(Probe.channels(feed))) {
      throw reader.refusal(
          "is of %s (%s) and the feed %s is of %s (%s); name a feed like the recorded one"
              .formatted(
                  start.text("provider"),
                  start.text("channels"),
                  feed.name(),
                  feed.provider(),
                  Probe.channels(feed)));
    }
    this.reader = reader;
    this.baseUrl = feed.settings().baseUrl().toString();
    this.ahead = reader.next();
  }

  /** How many requests only the recording has, or only the probe that has read it. */
  public int mismatches() {
    return unanswered.size() + unasked.size();
  }

  @Override
  public void request(
      Line line, Request request, @Nullable Framing framing, Duration stallTimeout) {
    for (List<Line> recorded : unasked.values()) {
      if (target(recorded.get(0)).equals(target(line))) {
        unasked.remove(recorded.get(0).exchange());
        exchangeByRecorded.put(recorded.get(0).exchange(), line.exchange());
        recorded.stream().skip(1).forEach(this::take);
        return;
      }
    }
    unanswered.add(line);
  }

  @Override
  public void send(int exchange, String text) {
    // What the provider said to it is in the recording.
  }

  @Override
  public void cancel(int exchange) {
    // The probe ignores the later lines of an exchange that it has cancelled.
  }

  @Override
  public @Nullable Line next(long beforeMs) {
    while (due.isEmpty() && ahead.atMs() < beforeMs) {
      Line line = ahead;
      if (line.kind() == Kind.END) {
        return line;
      }
      ahead = reader.next();
      take(line);
    }
    return due.poll();
  }

  private void take(Line line) {
    Integer exchange = exchangeByRecorded.get(line.exchange());
    if (line.kind() == Kind.LATE) {
      due.add(line);
    } else if (line.kind() == Kind.REQUEST) {
      match(line);
    } else if (exchange != null) {
      due.add(atOurAddress(line).with("exchange", exchange));
    } else if (unasked.containsKey(line.exchange())) {
      unasked.get(line.exchange()).add(line);
    }
  }

  private void match(Line recorded) {
    for (int i = 0; i < unanswered.size(); i++) {
      if (target(unanswered.get(i)).equals(target(recorded))) {
        exchangeByRecorded.put(recorded.exchange(), unanswered.remove(i).exchange());
        return;
      }
    }
    unasked.put(recorded.exchange(), new ArrayList<>(List.of(recorded)));
  }

  /** A session refuses a stream's URL that leaves its own base-url. */
  private Line atOurAddress(Line line) {
    String recordedUrl = reader.start().text("baseUrl");
    if (line.kind() != Kind.REPLY || recordedUrl.isEmpty() || recordedUrl.equals(baseUrl)) {
      return line;
    }
    Map<String, String> headers = line.headers();
    headers.computeIfPresent("location", (name, url) -> url.replaceFirst(ORIGIN, baseUrl));
    return line.withHeaders(headers).with("body", line.text("body").replace(recordedUrl, baseUrl));
  }

  private static List<String> target(Line request) {
    String path = request.text("url").replaceFirst(ORIGIN, "").replaceFirst("\\?.*", "");
    return List.of(
        request.text("connection"), request.text("method"), request.text("stream"), path);
  }
}
