package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.json.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Format} as Flink's serializer of stream records and keyed state. One that was restored
 * from an older snapshot only reads, so that Flink can migrate the state that it wrote.
 */
public final class FormatSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1L;
  private static final List<Format<?>> FORMATS =
      List.of(
          StreamFormats.EVENT,
          StreamFormats.EMITTED,
          StreamFormats.SHARD_EVENT,
          StreamFormats.OUTGOING,
          StreamFormats.STATUS,
          StateFormats.HELD_ROW,
          StateFormats.SHARD,
          StateFormats.SCOPE);

  private final String name;
  private final int version;
  private transient @Nullable Format<T> format;

  public FormatSerializer(Format<T> format) {
    this(format.name(), format.version());
  }

  private FormatSerializer(String name, int version) {
    this.name = name;
    this.version = version;
  }

  @SuppressWarnings("unchecked") // The name was taken from a Format<T>.
  Format<T> format() {
    if (format == null) {
      format =
          (Format<T>)
              FORMATS.stream()
                  .filter(known -> known.name().equals(name))
                  .findAny()
                  .orElseThrow(
                      () ->
                          new IllegalStateException(
                              "The state holds a "
                                  + name
                                  + ", which this Linekeeper does not know. Use the release that wrote it, or a later one."));
    }
    return format;
  }

  @Override
  public void serialize(T record, DataOutputView target) throws IOException {
    if (version != format().version()) {
      throw new IllegalStateException(
          "A " + name + " is no longer written in format " + version + ".");
    }
    format().write(record, new FieldWriter(target));
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    return format().read(version, source);
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public T copy(T from) {
    try {
      return format().fromBytes(format().version(), Slice.of(format().toBytes(from)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public T copy(T from, T reuse) {
    return copy(from);
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    serialize(deserialize(source), target);
  }

  /** Flink asks for an instance only to reuse it, and these formats reuse nothing. */
  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public boolean isImmutableType() {
    return format().type().isRecord() || format().type().isSealed();
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return this;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FormatSerializer<?> that
        && name.equals(that.name)
        && version == that.version;
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + version;
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    Snapshot<T> snapshot = new Snapshot<>();
    snapshot.name = name;
    snapshot.version = version;
    return snapshot;
  }

  /** Names the format and its version in a checkpoint. The class name is stored too. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private String name = "";
    private int version;

    /**
     * That of the bytes which it describes: state that a job never opens is saved again as it was.
     */
    @Override
    public int getCurrentVersion() {
      return version;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(name);
    }

    @Override
    public void readSnapshot(int stored, DataInputView in, ClassLoader loader) throws IOException {
      name = in.readUTF();
      version = stored;
      new FormatSerializer<T>(name, stored).format().requireKnown(stored);
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new FormatSerializer<>(name, version);
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> stored) {
      if (!(stored instanceof Snapshot<T> that
          && name.equals(that.name)
          && that.version <= version)) {
        return TypeSerializerSchemaCompatibility.incompatible();
      }
      return that.version == version
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
    }
  }
}
