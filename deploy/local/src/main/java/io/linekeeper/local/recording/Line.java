package io.linekeeper.local.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One line of a recording: something that was sent or heard, and when. */
public record Line(Kind kind, ObjectNode json) {
  public static final int FORMAT = 1;

  /** A reply's body is one line, and a line has to fit in memory several times over. */
  public static final int MAX_BODY_BYTES = 128 << 20;

  /** Two minutes of the busiest real feed are about 700 MiB. */
  public static final long MAX_FILE_BYTES = 2L << 30;

  /** What happened. */
  public enum Kind {
    START,
    REQUEST,
    SEND,
    CANCEL,
    REPLY,
    OPEN,
    FRAME,
    COMMENT,
    UNREADABLE,
    CLOSE,
    /** The probe itself fell behind, and its clock jumped. */
    LATE,
    END;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The first line. Its first field tells a recording from any other file. */
  public static Line start(long atMs) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("recording", FORMAT);
    return new Line(Kind.START, json.put("at", atMs).put("kind", Kind.START.word()));
  }

  public static Line of(Kind kind, long atMs) {
    return new Line(
        kind, JsonNodeFactory.instance.objectNode().put("at", atMs).put("kind", kind.word()));
  }

  /** A line about one request or stream. Whoever takes it in gives it its time. */
  public static Line about(int exchange, Kind kind) {
    return of(kind, 0).with("exchange", exchange);
  }

  public long atMs() {
    return json.path("at").asLong();
  }

  public int exchange() {
    return json.path("exchange").asInt();
  }

  /** Empty if the field is absent. */
  public String text(String field) {
    return json.path(field).asText("");
  }

  public long number(String field) {
    return json.path(field).asLong();
  }

  public Map<String, String> headers() {
    Map<String, String> headers = new TreeMap<>();
    json.path("headers")
        .properties()
        .forEach(one -> headers.put(one.getKey(), one.getValue().asText()));
    return headers;
  }

  public byte[] body() {
    return text("body").getBytes(json.path("latin1").asBoolean() ? ISO_8859_1 : UTF_8);
  }

  /** Sets the field, unless the text is null. */
  public Line with(String field, @Nullable String text) {
    if (text != null) {
      json.put(field, text);
    }
    return this;
  }

  public Line with(String field, long number) {
    json.put(field, number);
    return this;
  }

  /** Sets the field to true. */
  public Line mark(String field) {
    json.put(field, true);
    return this;
  }

  public Line withHeaders(Map<String, String> headers) {
    new TreeMap<>(headers).forEach(json.putObject("headers")::put);
    return this;
  }

  /** Bytes that are not UTF-8 are kept one to a character, so that secrets can still be found. */
  public Line withBody(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      json.put("latin1", true);
      text = new String(bytes, ISO_8859_1);
    }
    return with("body", text);
  }
}
