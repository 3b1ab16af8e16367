package io.linekeeper.schema.event;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.Shards;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * One shard's changes, in order, packed once so that the network and the journal only copy bytes.
 * Each is a kind byte, then key, scope, body and context, each behind its length as a varint.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is wrapped or allocated here.
public record Batch(int shard, Slice packed) {
  /** The kinds by their stored byte. */
  private static final Change.Kind[] KINDS = new Change.Kind[Byte.MAX_VALUE + 1];

  static {
    Arrays.stream(Change.Kind.values()).forEach(kind -> KINDS[codeOf(kind)] = kind);
  }

  public void forEach(Consumer<Change> action) {
    ByteBuffer in = ByteBuffer.wrap(packed.array(), packed.offset(), packed.length());
    while (in.hasRemaining()) {
      byte code = in.get();
      Change.Kind kind = code < 0 ? null : KINDS[code];
      if (kind == null) {
        throw new IllegalArgumentException("Unknown kind of change: " + code);
      }
      action.accept(new Change(kind, text(in), text(in), field(in), field(in)));
    }
  }

  private static byte codeOf(Change.Kind kind) {
    return switch (kind) {
      case REPLACE -> 'R';
      case MERGE -> 'M';
      case PATCH -> 'P';
      case REMOVE -> 'D';
      case UNREADABLE -> 'U';
      case SAME -> 'S';
      case CHECKSUM -> 'C';
      case ADOPT -> 'A';
      case FOREIGN -> 'F';
    };
  }

  private static String text(ByteBuffer in) {
    Slice field = field(in);
    return field.length() == 0 ? "" : field.toString();
  }

  private static Slice field(ByteBuffer in) {
    int length = 0;
    int shift = 0;
    byte next;
    do {
      next = in.get();
      length |= (next & 0x7F) << shift;
      shift += 7;
    } while (next < 0);
    int start = in.position();
    in.position(start + length);
    return length == 0 ? Slice.EMPTY : new Slice(in.array(), start, length);
  }

  /** Sorts changes into shards as it packs them. */
  public static final class Packer {
    private static final int MAX_OVERHEAD_BYTES = 1 + 4 * 5;
    private static final int KEPT_BUFFER_BYTES = 64 * 1024;

    private final ByteBuffer[] shards = new ByteBuffer[Shards.COUNT];
    private long bytes;

    public Packer() {
      Arrays.setAll(shards, shard -> ByteBuffer.allocate(0));
    }

    public void add(Change change) {
      Slice key = Slice.of(change.key());
      Slice scope = change.scope().isEmpty() ? Slice.EMPTY : Slice.of(change.scope());
      int size =
          MAX_OVERHEAD_BYTES
              + key.length()
              + scope.length()
              + change.body().length()
              + change.context().length();
      ByteBuffer out = room(Shards.of(change.key()), size);
      out.put(codeOf(change.kind()));
      put(out, key);
      put(out, scope);
      put(out, change.body());
      put(out, change.context());
      bytes += size;
    }

    /** Appends a batch's changes to those of its shard. */
    public void add(Batch batch) {
      Slice packed = batch.packed();
      room(batch.shard(), packed.length()).put(packed.array(), packed.offset(), packed.length());
      bytes += packed.length();
    }

    /** An upper bound on the size of what was added since the last drain. */
    public long bytes() {
      return bytes;
    }

    /** Returns a batch for each shard that has changes, and starts afresh. */
    public List<Batch> drain() {
      List<Batch> batches = new ArrayList<>(Shards.COUNT);
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        ByteBuffer out = shards[shard];
        if (out.position() > 0) {
          batches.add(new Batch(shard, Slice.of(Arrays.copyOf(out.array(), out.position()))));
          shards[shard] = out.capacity() > KEPT_BUFFER_BYTES ? ByteBuffer.allocate(0) : out.clear();
        }
      }
      bytes = 0;
      return batches;
    }

    private ByteBuffer room(int shard, int size) {
      ByteBuffer out = shards[shard];
      if (out.remaining() < size) {
        shards[shard] =
            ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + size))
                .put(out.flip());
      }
      return shards[shard];
    }

    private static void put(ByteBuffer out, Slice field) {
      int rest = field.length();
      for (; rest > 0x7F; rest >>>= 7) {
        out.put((byte) (rest | 0x80));
      }
      out.put((byte) rest).put(field.array(), field.offset(), field.length());
    }
  }
}
