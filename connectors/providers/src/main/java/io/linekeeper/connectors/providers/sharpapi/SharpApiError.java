package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;

/** An error as SharpAPI words it, in a reply's body or in a frame. */
record SharpApiError(Json fields) {
  private static final int MAX_CHARS = 300;

  static SharpApiError of(Json body) {
    return new SharpApiError(body.get("error").isObject() ? body.get("error") : body);
  }

  static SharpApiError of(Reply reply) {
    try {
      return of(reply.json());
    } catch (UnreadableException e) {
      // A proxy's error page says nothing that the status does not.
      return new SharpApiError(Json.MISSING);
    }
  }

  /** Text from SharpAPI, cut to a length that suits a status or a log line. */
  static String brief(String text) {
    return text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
  }

  String code() {
    return fields.get("code").textOr("");
  }

  /** The code and the message in brackets, after a space; empty if there are none. */
  String describe() {
    String message = fields.get("message").textOr("");
    String text =
        code().isEmpty() || message.isEmpty() ? code() + message : code() + ": " + message;
    return text.isEmpty() ? "" : " (" + brief(text) + ")";
  }
}
