package io.linekeeper.local.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.json.Json;
import java.util.Map;
import java.util.TreeMap;

/** What it means for a played recording to give the table that was recorded. */
public final class RecordedTable {
  private RecordedTable() {}

  /**
   * Both have the same keys, versions and values. A field that only REST has, such as a link, may
   * be in one alone, since a client reads only the recorded pages that it asks for.
   */
  public static void assertGiven(
      RowRules rules, Map<String, Json> played, Map<String, Json> recorded) {
    assertThat(played.keySet()).isNotEmpty().containsExactlyInAnyOrderElementsOf(recorded.keySet());
    ScanRules rest = ScanRules.of(rules);
    recorded.forEach(
        (key, row) -> {
          Json given = played.get(key);
          assertThat(rules.version(given)).as(key).isEqualTo(rules.version(row));
          if (!rest.restates(given, row)) {
            assertThat(values(rest.supplement(given, row)))
                .as(key)
                .isEqualTo(values(rest.supplement(row, given)));
          }
        });
  }

  /** REST and the stream spell numbers differently, and only one may spell out a null. */
  private static Object values(Json value) {
    if (value.isArray()) {
      return value.elements().stream().map(RecordedTable::values).toList();
    }
    if (!value.isObject()) {
      return value.isNumber() ? value.number().stripTrailingZeros() : value.toString();
    }
    Map<String, Object> fields = new TreeMap<>();
    value
        .fields()
        .forEach(
            (name, field) -> {
              if (field.hasValue()) {
                fields.put(name, values(field));
              }
            });
    return fields;
  }
}
