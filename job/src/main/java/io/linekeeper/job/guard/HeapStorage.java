package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A shard's storage in memory. It holds bytes, because a row that is read belongs to its reader.
 */
public final class HeapStorage implements ShardStorage {
  private final Map<String, byte[]> rows = new TreeMap<>();
  private final Map<String, byte[]> marks = new TreeMap<>();
  private ShardState state = new ShardState();

  @Override
  public ShardStorage.Table rows() {
    return new MapTable(rows);
  }

  @Override
  public ShardStorage.Table marks() {
    return new MapTable(marks);
  }

  @Override
  public ShardState loadState() {
    return state;
  }

  @Override
  public void saveState(ShardState next) {
    state = next;
  }

  @Override
  public void clear() {
    rows.clear();
    marks.clear();
    state = new ShardState();
  }

  private record MapTable(Map<String, byte[]> map) implements ShardStorage.Table {
    @Override
    public @Nullable HeldRow get(String key) {
      byte[] bytes = map.get(key);
      return bytes == null ? null : StateFormats.heldRow(Slice.of(bytes));
    }

    @Override
    public void put(String key, HeldRow row) {
      map.put(key, StateFormats.HELD_ROW.toBytes(row));
    }

    @Override
    public void remove(String key) {
      map.remove(key);
    }

    @Override
    public void forEach(BiConsumer<String, HeldRow> action) {
      map.forEach((key, bytes) -> action.accept(key, StateFormats.heldRow(Slice.of(bytes))));
    }
  }
}
