package io.linekeeper.job.rig;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.guard.ShardStorage;
import io.linekeeper.schema.format.Format;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A shard's storage as serialized bytes in maps, so that a checkpoint is a cheap copy. */
public final class MemoryStorage implements ShardStorage {
  private final TreeMap<String, byte[]> rows = new TreeMap<>();
  private final TreeMap<String, byte[]> marks = new TreeMap<>();
  private byte[] state;
  private int reads;

  MemoryStorage copy() {
    MemoryStorage copy = new MemoryStorage();
    copy.rows.putAll(rows);
    copy.marks.putAll(marks);
    copy.state = state;
    return copy;
  }

  public int size() {
    return rows.size() + marks.size();
  }

  /** How many rows and marks have been read. */
  public int reads() {
    return reads;
  }

  @Override
  public Table rows() {
    return new MapTable(rows);
  }

  @Override
  public Table marks() {
    return new MapTable(marks);
  }

  @Override
  public ShardState loadState() {
    return state == null ? new ShardState() : decode(StateFormats.SHARD, state);
  }

  @Override
  public void saveState(ShardState next) {
    state = StateFormats.SHARD.toBytes(next);
  }

  @Override
  public void clear() {
    rows.clear();
    marks.clear();
    state = null;
  }

  static <T> T decode(Format<T> format, byte[] bytes) {
    try {
      return format.fromBytes(format.version(), Slice.of(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class MapTable implements Table {
    private final Map<String, byte[]> map;

    MapTable(Map<String, byte[]> map) {
      this.map = map;
    }

    @Override
    public HeldRow get(String key) {
      reads += map.containsKey(key) ? 1 : 0;
      return map.containsKey(key) ? decode(StateFormats.HELD_ROW, map.get(key)) : null;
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
      reads += map.size();
      map.forEach((key, bytes) -> action.accept(key, decode(StateFormats.HELD_ROW, bytes)));
    }
  }
}
