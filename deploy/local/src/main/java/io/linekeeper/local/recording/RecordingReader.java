package io.linekeeper.local.recording;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.local.LocalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a recording a line at a time. Any fault in it is one sentence that quotes none of it. */
public final class RecordingReader implements AutoCloseable {
  /** The longest that a probe runs. It also bounds the time that a wrong clock can make us play. */
  public static final Duration LONGEST = Duration.ofHours(24);

  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Line.MAX_BODY_BYTES).build())
              .build());
  private static final Map<String, Line.Kind> KINDS =
      Stream.of(Line.Kind.values()).collect(Collectors.toMap(Line.Kind::word, kind -> kind));

  private final Path file;
  private final JsonParser parser;
  private final Line start;

  /** Whether the file begins as a recording does, whatever follows. */
  public static boolean isRecording(Path file) {
    try (JsonParser parser = MAPPER.createParser(file.toFile())) {
      return beginsAsRecording(parser);
    } catch (IOException e) {
      return false;
    }
  }

  /** Reads the file through once, so that a cut is found before anything is made of it. */
  public static RecordingReader open(Path file) {
    try (RecordingReader trial = new RecordingReader(file)) {
      Line line;
      do {
        line = trial.next();
      } while (line.kind() != Line.Kind.END);
      trial.requireNothingMore();
    }
    return new RecordingReader(file);
  }

  private RecordingReader(Path file) {
    this.file = file;
    try {
      if (Files.size(file) > Line.MAX_FILE_BYTES) {
        throw refusal("is larger than the 2 GiB that a recording may have; record a shorter probe");
      }
      parser = MAPPER.createParser(file.toFile());
    } catch (IOException e) {
      throw refusal("is not a file that can be read; check the path");
    }
    start = readStart();
  }

  public Line start() {
    return start;
  }

  /** The next line. The last one is of the kind {@code END}. */
  public Line next() {
    JsonNode json;
    try {
      json = MAPPER.readTree(parser);
    } catch (JsonEOFException e) {
      throw cut();
    } catch (StreamConstraintsException e) {
      throw refusal("has a line that is too large to be a probe's; record it again");
    } catch (IOException e) {
      throw parser.currentLocation().getByteOffset() >= file.toFile().length() - 1
          ? cut()
          : damaged();
    }
    if (json == null) {
      throw cut();
    }
    Line.Kind kind = KINDS.get(json.path("kind").asText());
    if (kind == null
        || !(json instanceof ObjectNode object)
        || !isInTime(json.path("at"))
        || (kind == Line.Kind.LATE && !isInTime(json.path("until")))) {
      throw damaged();
    }
    return new Line(kind, object);
  }

  /** The exception for a recording that cannot be used. */
  public LocalException refusal(String why) {
    return new LocalException(file + " " + why + ".");
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void requireNothingMore() {
    String why = "goes on after its last line; keep each recording in a file of its own";
    try {
      if (parser.nextToken() != null) {
        throw refusal(why);
      }
    } catch (IOException e) {
      throw refusal(why);
    }
  }

  private Line readStart() {
    String why = "is not a recording; make one with probe --record";
    try {
      if (beginsAsRecording(parser)) {
        if (parser.nextIntValue(0) != Line.FORMAT) {
          why = "is a recording in another format; use the release that made it";
        } else if (parser.nextFieldName() != null
            && MAPPER.readTree(parser) instanceof ObjectNode json
            && json.path("at").asLong() > 0
            && json.path("at").asLong() < Instant.parse("3000-01-01T00:00:00Z").toEpochMilli()) {
          return new Line(Line.Kind.START, json);
        }
      }
    } catch (IOException e) {
      why = "is not a recording, or is cut in its first line; make one with probe --record";
    }
    close();
    throw refusal(why);
  }

  private static boolean beginsAsRecording(JsonParser parser) throws IOException {
    return parser.nextToken() != null && "recording".equals(parser.nextFieldName());
  }

  private boolean isInTime(JsonNode time) {
    return time.asLong() >= start.atMs() && time.asLong() <= start.atMs() + 2 * LONGEST.toMillis();
  }

  private LocalException cut() {
    return refusal("is cut off before its last line; copy it again, or let the probe finish");
  }

  private LocalException damaged() {
    return refusal(
        "is damaged at line " + parser.currentLocation().getLineNr() + "; copy it again");
  }
}
