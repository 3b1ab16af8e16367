package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one page has that is valid JSON and yet no row. Beside good rows, such an item costs only
 * itself. A page with nothing else has a new format, and must not pass for an empty one.
 */
final class OddItems {
  /** One is enough to keep the scope from being proven, and each audit reports them again. */
  private static final int MAX_REPORTED = 10;

  private record Item(String detail, Json json) {}

  private final List<Item> items = new ArrayList<>();
  private boolean sawRow;
  private boolean sawOddShape;

  void sawRow() {
    sawRow = true;
  }

  /** Something is out of place, but is no loss if the page has its rows too. */
  void sawOddShape() {
    sawOddShape = true;
  }

  /** The item may stand for rows, so that its scope is not known to be whole. */
  void add(String detail, Json item) {
    sawOddShape = true;
    if (items.size() < MAX_REPORTED) {
      items.add(new Item(detail, item));
    }
  }

  /** Call it once the page is known to be whole. */
  void report(Scan.Output out) {
    if (sawOddShape && !sawRow) {
      throw new UnreadableException("its rows are not where, or what, such a page has");
    }
    items.forEach(item -> out.unreadable("", item.detail(), item.json().slice()));
  }
}
