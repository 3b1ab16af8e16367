package io.linekeeper.bench.load;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * SharpAPI's odds as the job publishes them, changing on a fixed schedule. A reader can so tell
 * from a key alone when its change was due.
 */
public final class OddsEnvelopes {
  /** Records come in bursts this far apart, as the rows of a provider's frames do. */
  public static final int BURST_MS = 5;

  /**
   * A prime, so that the turns reach every slot, and not in the order in which they were loaded.
   */
  private static final long STRIDE = 7_919;

  private static final Template HEAD =
      new Template(
          "{'feed':'bench','channel':'odds','key':'$0','origin':'stream','receivedAt':$1,"
              + "'provenAt':$1,'offerable':true,'row':");

  private final Truth truth;
  private final OddsRows rows;
  private final int perBurst;
  private final int[] turnOfSlot;
  private final ByteBuffer buffer = ByteBuffer.allocate(2_000);

  public OddsEnvelopes(int keys, int perSecond) {
    truth = new Truth(keys);
    rows = new OddsRows(truth);
    perBurst = Math.max(1, perSecond * BURST_MS / 1000);
    turnOfSlot = new int[keys];
    for (int turn = 0; turn < keys; turn++) {
      turnOfSlot[slotAt(turn)] = turn;
    }
  }

  /** Changes the rows of a burst, and returns their slots. */
  public int[] change(long burst) {
    int[] slots = new int[perBurst];
    Arrays.setAll(slots, i -> slotAt(burst * perBurst + i));
    truth.update(slots);
    return slots;
  }

  /** The number of the key's latest burst up to the given one. */
  public long burstOf(String key, long upTo) {
    long lastTurn = (upTo + 1) * perBurst - 1;
    int turn = turnOfSlot[rows.slotOf(Long.parseLong(key))];
    return Math.floorDiv(lastTurn - Math.floorMod(lastTurn - turn, turnOfSlot.length), perBurst);
  }

  public byte[] key(int slot) {
    return rows.id(slot);
  }

  public byte[] envelope(int slot) {
    HEAD.write(buffer.clear(), key(slot), truth.stamp(slot).epochMs());
    rows.write(buffer, slot, true);
    buffer.put((byte) '}');
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private int slotAt(long turn) {
    return (int) (turn * STRIDE % turnOfSlot.length);
  }
}
