package io.linekeeper.job.operator;

import io.linekeeper.job.guard.ShardStorage;
import io.linekeeper.job.state.DamagedState;
import io.linekeeper.schema.format.FormatSerializer;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Each shard's {@link ShardStorage} in Flink's keyed state. Each access first makes its own shard
 * the current key.
 */
final class KeyedStateStorages {
  private final KeyContext keys;
  private final MapState<String, HeldRow> rows;
  private final MapState<String, HeldRow> marks;
  private final ValueState<ShardState> state;

  KeyedStateStorages(KeyedStateStore store, KeyContext keys) {
    FormatSerializer<HeldRow> heldRows = new FormatSerializer<>(StateFormats.HELD_ROW);
    this.keys = keys;
    this.rows =
        store.getMapState(new MapStateDescriptor<>("rows", StringSerializer.INSTANCE, heldRows));
    this.marks =
        store.getMapState(new MapStateDescriptor<>("marks", StringSerializer.INSTANCE, heldRows));
    this.state =
        store.getState(
            new ValueStateDescriptor<>("shard", new FormatSerializer<>(StateFormats.SHARD)));
  }

  ShardStorage of(String stateKey) {
    return new Storage(stateKey);
  }

  private final class Storage implements ShardStorage {
    private final String stateKey;
    private final Table rowTable = new MapTable(rows);
    private final Table markTable = new MapTable(marks);

    Storage(String stateKey) {
      this.stateKey = stateKey;
    }

    @Override
    public Table rows() {
      return rowTable;
    }

    @Override
    public Table marks() {
      return markTable;
    }

    @Override
    public ShardState loadState() {
      return Objects.requireNonNullElseGet(read(state::value), ShardState::new);
    }

    @Override
    public void saveState(ShardState next) {
      write(() -> state.update(next));
    }

    @Override
    public void clear() {
      write(() -> List.of(rows, marks, state).forEach(State::clear));
    }

    private <T> @Nullable T read(SupplierWithException<T, Exception> access) {
      if (!stateKey.equals(keys.getCurrentKey())) {
        keys.setCurrentKey(stateKey);
      }
      try {
        return access.get();
      } catch (Exception e) {
        DamagedState.stopJobIfShownBy(e);
        throw new FlinkRuntimeException("The state of shard " + stateKey + " cannot be used.", e);
      }
    }

    private void write(ThrowingRunnable<Exception> access) {
      read(
          () -> {
            access.run();
            return true;
          });
    }

    private final class MapTable implements Table {
      private final MapState<String, HeldRow> map;

      MapTable(MapState<String, HeldRow> map) {
        this.map = map;
      }

      @Override
      public @Nullable HeldRow get(String key) {
        return read(() -> map.get(key));
      }

      @Override
      public void put(String key, HeldRow row) {
        write(() -> map.put(key, row));
      }

      @Override
      public void remove(String key) {
        write(() -> map.remove(key));
      }

      @Override
      public void forEach(BiConsumer<String, HeldRow> action) {
        write(
            () -> map.entries().forEach(entry -> action.accept(entry.getKey(), entry.getValue())));
      }
    }
  }
}
