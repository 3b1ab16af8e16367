package io.linekeeper.job.guard;

import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A shard in maps on the heap, behind a cache that never evicts. */
final class HeapStorage implements ShardStorage {
  private final HeapTable rows = new HeapTable(new HashMap<>());
  private final HeapTable marks = new HeapTable(new HashMap<>());
  private ShardState state = new ShardState();

  @Override
  public Table rows() {
    return rows;
  }

  @Override
  public Table marks() {
    return marks;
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
    rows.map().clear();
    marks.map().clear();
  }

  /** It makes no copies, since such a cache reads no row back to change it. */
  private record HeapTable(Map<String, HeldRow> map) implements ShardStorage.Table {
    @Override
    public @Nullable HeldRow get(String key) {
      return map.get(key);
    }

    @Override
    public void put(String key, HeldRow row) {
      map.put(key, row);
    }

    @Override
    public void remove(String key) {
      map.remove(key);
    }

    @Override
    public void forEach(BiConsumer<String, HeldRow> action) {
      map.forEach(action);
    }
  }
}
