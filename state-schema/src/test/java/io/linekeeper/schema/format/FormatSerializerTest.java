package io.linekeeper.schema.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.HeldRow;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

final class FormatSerializerTest {
  private static final String SNAPSHOT = "io.linekeeper.schema.format.FormatSerializer$Snapshot";

  private final TypeSerializer<HeldRow> rows = new FormatSerializer<>(StateFormats.HELD_ROW);

  @Test
  void aShippedSerializerReadsRecordsOneAfterAnother() throws Exception {
    TypeSerializer<Event> events =
        InstantiationUtil.clone(new FormatSerializer<>(StreamFormats.EVENT));
    Event first = new RandomValues(1).of(Event.Tick.class);
    Event second = new RandomValues(2).of(Event.Gap.class);
    DataOutputSerializer out = new DataOutputSerializer(16);
    events.serialize(first, out);
    events.serialize(second, out);

    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    assertThat(events.deserialize(in)).isEqualTo(first);
    assertThat(events.deserialize(in)).isEqualTo(second);
  }

  @Test
  void mutableStateIsReallyCopied() throws Exception {
    HeldRow row = new RandomValues(1).of(HeldRow.class);

    assertThat(rows.isImmutableType()).isFalse();
    assertThat(rows.copy(row)).isNotSameAs(row).usingRecursiveComparison().isEqualTo(row);
  }

  @Test
  void aCheckpointHoldsTheSnapshotsClassTheVersionAndTheFormatsName() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(16);
    TypeSerializerSnapshot.writeVersionedSnapshot(out, rows.snapshotConfiguration());

    assertThat(out.getCopyOfBuffer()).isEqualTo(stored(2, "row"));
  }

  @Test
  void stateIsRestoredOnlyAsTheFormatThatWroteIt() throws IOException {
    TypeSerializerSnapshot<HeldRow> current = rows.snapshotConfiguration();

    assertThat(restore(2, "row").restoreSerializer()).isEqualTo(rows);
    assertThat(current.resolveSchemaCompatibility(restore(2, "row")).isCompatibleAsIs()).isTrue();
    assertThat(current.resolveSchemaCompatibility(restore(2, "scope")).isIncompatible()).isTrue();
  }

  @Test
  void olderStateIsReadAsItWasWrittenAndThenMigrated() throws IOException {
    TypeSerializerSnapshot<HeldRow> old = restore(1, "row");
    byte[] bytes = PinnedBytes.of(1, "HeldRow").toArray();

    HeldRow row = old.restoreSerializer().deserialize(new DataInputDeserializer(bytes));

    assertThat(
            rows.snapshotConfiguration()
                .resolveSchemaCompatibility(old)
                .isCompatibleAfterMigration())
        .isTrue();
    assertThat(row.body).asString(UTF_8).isEqualTo("body");
    assertThat(rows.copy(row)).usingRecursiveComparison().isEqualTo(row);
  }

  /** Flink copies the bytes of a state that the job has not opened, without reading them. */
  @Test
  void anUnopenedOldStateIsSavedAgainUnderItsOldVersion() throws Exception {
    TypeSerializerSnapshot<HeldRow> old = restore(1, "row");
    TypeSerializer<HeldRow> restored = InstantiationUtil.clone(old.restoreSerializer());

    for (TypeSerializerSnapshot<HeldRow> again : List.of(old, restored.snapshotConfiguration())) {
      DataOutputSerializer out = new DataOutputSerializer(16);
      TypeSerializerSnapshot.writeVersionedSnapshot(out, again);
      assertThat(out.getCopyOfBuffer()).isEqualTo(stored(1, "row"));
    }
  }

  @Test
  void newBytesAreNeverWrittenUnderAnOldVersion() throws IOException {
    TypeSerializerSnapshot<HeldRow> old = restore(1, "row");

    assertThat(old.restoreSerializer()).isNotEqualTo(rows);
    assertThat(old.resolveSchemaCompatibility(rows.snapshotConfiguration()).isIncompatible())
        .isTrue();
    assertThatThrownBy(
            () -> old.restoreSerializer().serialize(new HeldRow(), new DataOutputSerializer(16)))
        .hasMessageContaining("no longer written in format 1");
  }

  @Test
  void stateFromALaterReleaseIsRefused() {
    assertThatIOException().isThrownBy(() -> restore(3, "row")).withMessageContaining("format 3");
    assertThatThrownBy(() -> restore(1, "ledger")).hasMessageContainingAll("ledger", "release");
  }

  private TypeSerializerSnapshot<HeldRow> restore(int version, String name) throws IOException {
    return TypeSerializerSnapshot.readVersionedSnapshot(
        new DataInputDeserializer(stored(version, name)), getClass().getClassLoader());
  }

  private static byte[] stored(int version, String name) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(16);
    out.writeUTF(SNAPSHOT);
    out.writeInt(version);
    out.writeUTF(name);
    return out.getCopyOfBuffer();
  }
}
