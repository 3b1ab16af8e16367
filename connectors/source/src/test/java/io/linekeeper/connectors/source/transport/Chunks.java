package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Slice;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Feeds a framer the same bytes in several ways. */
record Chunks(Function<Transport.StreamListener, Framer> framers) {

  List<String> frame(String stream) {
    return frame(stream.getBytes(UTF_8));
  }

  /** What the listener hears: the same whole, byte by byte and in random chunks. */
  List<String> frame(byte[] stream) {
    List<String> whole = feed(stream, () -> stream.length);
    assertThat(feed(stream, () -> 1)).as("byte by byte").isEqualTo(whole);
    for (int seed = 0; seed < 3; seed++) {
      Random random = new Random(seed);
      assertThat(feed(stream, () -> random.nextInt(40))).as("seed %d", seed).isEqualTo(whole);
    }
    return whole;
  }

  /** The bytes allocated while the start is followed by 32 MiB of the filler. */
  long allocatedFor(String start, String filler) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Framer framer = framers.apply(new Heard());
    Slice chunk = Slice.of(filler.repeat((1 << 20) / filler.length()));
    framer.feed(Slice.of(start));
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 32; i++) {
      framer.feed(chunk);
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  /** Each chunk lies inside an array that is overwritten afterwards, as a socket's would be. */
  private List<String> feed(byte[] stream, IntSupplier sizes) {
    Heard heard = new Heard();
    Framer framer = framers.apply(heard);
    for (int at = 0; at < stream.length; ) {
      int size = Math.min(sizes.getAsInt(), stream.length - at);
      byte[] array = new byte[size + 2];
      Arrays.fill(array, (byte) '\n');
      System.arraycopy(stream, at, array, 1, size);
      framer.feed(new Slice(array, 1, size));
      Arrays.fill(array, (byte) '?');
      at += size;
    }
    return heard.soFar();
  }
}
