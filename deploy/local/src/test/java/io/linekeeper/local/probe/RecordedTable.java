package io.linekeeper.local.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.json.Json;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What it means for a played recording to give the table that was recorded. */
public final class RecordedTable {
  private static final Set<String> REST_ONLY =
      Set.of("deepLink", "openerPrice", "openerPoints", "reference");

  private RecordedTable() {}

  /**
   * Both have the same keys, versions and values. A field that only REST has, such as a link, may
   * be in one alone, since a client reads only the recorded pages that it asks for.
   */
  public static void assertGiven(
      RowRules rules, Map<String, Json> played, Map<String, Json> recorded) {
    assertThat(played.keySet()).isNotEmpty().containsExactlyInAnyOrderElementsOf(recorded.keySet());
    recorded.forEach(
        (key, row) -> {
          assertThat(rules.version(played.get(key))).as(key).isEqualTo(rules.version(row));
          assertThat(withoutRestOnly(played.get(key))).as(key).isEqualTo(withoutRestOnly(row));
        });
  }

  /** REST also spells out as null what the stream leaves out. */
  private static Object withoutRestOnly(Json value) {
    if (value.isArray()) {
      return value.elements().stream().map(RecordedTable::withoutRestOnly).toList();
    }
    if (!value.isObject()) {
      return value.isNumber() ? value.number().stripTrailingZeros() : value.toString();
    }
    Map<String, Object> fields = new TreeMap<>();
    value
        .fields()
        .forEach(
            (name, field) -> {
              if (field.hasValue() && !REST_ONLY.contains(name)) {
                fields.put(name, withoutRestOnly(field));
              }
            });
    return fields;
  }
}
