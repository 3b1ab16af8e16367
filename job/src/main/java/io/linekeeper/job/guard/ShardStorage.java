package io.linekeeper.job.guard;

import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Where one shard is kept: RocksDB in the job, maps in the simulation. */
public interface ShardStorage {

  /** Held rows by key. A value that is read or written belongs to the caller. */
  interface Table {
    @Nullable HeldRow get(String key);

    void put(String key, HeldRow row);

    void remove(String key);

    /** The action must not change this table. */
    void forEach(BiConsumer<String, HeldRow> action);
  }

  Table rows();

  /**
   * The delete marks, which removed rows leave. They lie apart, so that expiring them reads no row.
   */
  Table marks();

  ShardState loadState();

  void saveState(ShardState state);

  void clear();
}
