package io.linekeeper.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One record of a data topic: the provider's row in its envelope. It is immutable, and keeps the
 * record's bytes, which take a fifth of the memory of a parsed tree. Times are epoch milliseconds.
 */
public final class Row {
  private static final byte[] NO_JSON = "{}".getBytes(UTF_8);

  private final String topic;
  private final String key;
  private final byte[] envelope;

  // Set once, by read.
  private long receivedAt;
  private long provenAt;
  private long expiresAt = Long.MAX_VALUE;
  private boolean offerable;
  private @Nullable String scope;
  private @Nullable String doubt;
  private @Nullable String book;

  private Row(String topic, String key, byte[] envelope) {
    this.topic = topic;
    this.key = key;
    this.envelope = envelope;
  }

  /**
   * Reads a record's value, and keeps the array. Gives null for a removal, and for someone else's
   * record that is no envelope of this key.
   */
  public static @Nullable Row parse(String topic, String key, byte @Nullable [] value) {
    return parse(topic, key, value, false);
  }

  /**
   * @param own the record has the job's header, so it is sound and ends with its row, most of which
   *     need not be read
   */
  static @Nullable Row parse(String topic, String key, byte @Nullable [] value, boolean own) {
    if (value == null) {
      return null;
    }
    Row row = new Row(topic, key, value);
    try (JsonParser json = Json.MAPPER.createParser(value)) {
      return json.nextToken() == JsonToken.START_OBJECT && row.read(json, own) ? row : null;
    } catch (IOException e) {
      return null;
    }
  }

  private boolean read(JsonParser json, boolean own) throws IOException {
    boolean hasKey = false;
    boolean hasRow = false;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      switch (field) {
        case "key" -> hasKey = key.equals(json.getValueAsString());
        case "receivedAt" -> receivedAt = json.getValueAsLong();
        case "provenAt" -> provenAt = json.getValueAsLong();
        case "expiresAt" -> expiresAt = json.getValueAsLong();
        case "offerable" -> offerable = value == JsonToken.VALUE_TRUE;
        case "scope" -> scope = json.getValueAsString();
        case "doubt" -> doubt = json.getValueAsString();
        case "row" -> {
          hasRow = value == JsonToken.START_OBJECT;
          if (hasRow) {
            readBook(json, own);
          }
          if (own) {
            return hasKey && hasRow;
          }
        }
        default -> {}
      }
      json.skipChildren();
    }
    return hasKey && hasRow && json.nextToken() == null;
  }

  private void readBook(JsonParser json, boolean stopThere) throws IOException {
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      if (field.equals("sportsbook")) {
        book = json.getValueAsString();
        if (stopThere) {
          return;
        }
      }
      json.skipChildren();
    }
  }

  /** Returns the name of the Kafka topic. */
  public String topic() {
    return topic;
  }

  /** Returns the provider's id of the row. */
  public String key() {
    return key;
  }

  /** Returns when the change reached the job. */
  public long receivedAt() {
    return receivedAt;
  }

  /** Returns when the stream last gave the row whole, or zero if the envelope does not say. */
  public long provenAt() {
    return provenAt;
  }

  /** Returns when the price lapses, or {@link Long#MAX_VALUE} if it does not. */
  public long expiresAt() {
    return expiresAt;
  }

  /** Returns false for a suspended, priceless or doubted price, and for a row that is no price. */
  public boolean offerable() {
    return offerable;
  }

  /** Returns the part of the topic that is proven as one, or null where it has no parts. */
  public @Nullable String scope() {
    return scope;
  }

  /** Returns why the row may not be the provider's, or null if nothing speaks against it. */
  public @Nullable String doubt() {
    return doubt;
  }

  /** Returns the row's {@code sportsbook}, by which a status names a quiet book, or null. */
  public @Nullable String book() {
    return book;
  }

  /**
   * Parses the provider's row, anew for each call. Decimals keep every digit, unless an exponent is
   * too large for any: that is infinite, or zero.
   */
  public JsonNode row() {
    return envelope().path("row");
  }

  /** Parses the whole envelope, anew for each call. */
  public JsonNode envelope() {
    try {
      return Json.tree(envelope);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns a copy that can be judged like this one, and whose JSON is an empty object. It saves
   * the memory of a view that has taken what it needs from the row.
   */
  public Row withoutJson() {
    Row copy = new Row(topic, key, NO_JSON);
    copy.receivedAt = receivedAt;
    copy.provenAt = provenAt;
    copy.expiresAt = expiresAt;
    copy.offerable = offerable;
    copy.scope = scope;
    copy.doubt = doubt;
    copy.book = book;
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && topic.equals(that.topic)
        && key.equals(that.key)
        && receivedAt == that.receivedAt
        && Arrays.equals(envelope, that.envelope);
  }

  @Override
  public int hashCode() {
    return Objects.hash(topic, key, receivedAt);
  }

  /** Returns the envelope's JSON, as the job wrote it. */
  @Override
  public String toString() {
    return new String(envelope, UTF_8);
  }
}
