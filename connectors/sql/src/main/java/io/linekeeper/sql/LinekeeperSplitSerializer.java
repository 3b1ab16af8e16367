package io.linekeeper.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Stores a split's rows by topic or feed. A change raises the version, and keeps the old read
 * method.
 */
final class LinekeeperSplitSerializer implements SimpleVersionedSerializer<LinekeeperSplit> {
  @Override
  public int getVersion() {
    return 1;
  }

  @Override
  public byte[] serialize(LinekeeperSplit split) throws IOException {
    Map<String, List<EmittedRow>> groups =
        split.rows().stream().collect(groupingBy(row -> row.key().topicOrFeed()));
    DataOutputSerializer out = new DataOutputSerializer(4096);
    out.writeBoolean(split.foundTopics());
    out.writeUTF(split.storedColumns());
    out.writeInt(groups.size());
    for (Map.Entry<String, List<EmittedRow>> group : groups.entrySet()) {
      out.writeUTF(group.getKey());
      out.writeInt(group.getValue().size());
      for (EmittedRow row : group.getValue()) {
        writeBytes(row.key().key().getBytes(UTF_8), out);
        out.writeDouble(row.rank());
        writeBytes(row.columns(), out);
      }
    }
    return out.getCopyOfBuffer();
  }

  @Override
  public LinekeeperSplit deserialize(int version, byte[] serialized) throws IOException {
    if (version != 1) {
      throw unknownVersion(version);
    }
    return readVersion1(new DataInputDeserializer(serialized));
  }

  static IOException unknownVersion(int version) {
    return new IOException(
        "The source's state has version " + version + ". Use the newer jar that wrote it.");
  }

  private static LinekeeperSplit readVersion1(DataInputDeserializer in) throws IOException {
    boolean foundTopics = in.readBoolean();
    String storedColumns = in.readUTF();
    List<EmittedRow> rows = new ArrayList<>();
    for (int groups = in.readInt(); groups > 0; groups--) {
      String topicOrFeed = in.readUTF();
      for (int left = in.readInt(); left > 0; left--) {
        RowKey key = new RowKey(topicOrFeed, new String(readBytes(in), UTF_8));
        rows.add(new EmittedRow(key, in.readDouble(), readBytes(in)));
      }
    }
    return new LinekeeperSplit(foundTopics, storedColumns, rows);
  }

  private static void writeBytes(byte[] bytes, DataOutputSerializer out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputDeserializer in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
