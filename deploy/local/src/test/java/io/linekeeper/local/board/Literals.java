package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;

/** JSON for tests, written with single quotes. */
final class Literals {
  private Literals() {}

  static Json json(String singleQuoted) {
    return JsonInput.parse(singleQuoted.replace('\'', '"'));
  }
}
