package io.linekeeper.simulator.sportradar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Splits a recorded Push stream into its documents, keeping the text of each. */
final class Recording {
  /** A message or a heartbeat. Its text includes the white space that follows it. */
  record Document(JsonNode json, String text) {}

  /** All of it is held as trees, which take about ten times as much. */
  private static final long MAX_BYTES = 128 << 20;

  private Recording() {}

  /** Reads objects on lines, joined directly or in one array. A cut last one is left out. */
  static List<Document> read(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw unreadable(file, "it is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    byte[] bytes = Files.readAllBytes(file);
    List<Document> documents = new ArrayList<>();
    try (JsonParser parser = new ObjectMapper().createParser(bytes)) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_ARRAY) {
        token = parser.nextToken();
      }
      for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken()) {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        if (token != JsonToken.START_OBJECT || start < 0) {
          throw unreadable(file, "it holds something other than UTF-8 JSON objects");
        }
        JsonNode json = parser.readValueAsTree();
        int end = (int) parser.currentLocation().getByteOffset();
        while (end < bytes.length && Character.isWhitespace(bytes[end])) {
          end++;
        }
        documents.add(new Document(json, new String(bytes, start, end - start, UTF_8)));
      }
    } catch (JsonProcessingException e) {
      boolean cut =
          e instanceof JsonEOFException || e.getLocation().getByteOffset() >= bytes.length;
      if (!cut) {
        throw unreadable(file, "line " + e.getLocation().getLineNr() + " is not JSON");
      }
    }
    if (documents.stream().noneMatch(document -> document.json().at("/payload/event").has("id"))) {
      throw unreadable(file, "no message in it has a payload.event with an id");
    }
    return documents;
  }

  private static IOException unreadable(Path file, String cause) {
    return new IOException(
        "Cannot serve "
            + file
            + ": "
            + cause
            + ". Give an uncompressed file from probe --record, or a capture of Sportradar's Push events.");
  }
}
