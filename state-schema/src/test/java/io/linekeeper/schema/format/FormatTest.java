package io.linekeeper.schema.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.state.ShardState;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class FormatTest {

  static List<Format<?>> formats() throws IllegalAccessException {
    List<Format<?>> formats = new ArrayList<>();
    for (Class<?> holder : List.of(StateFormats.class, StreamFormats.class)) {
      for (Field field : holder.getFields()) {
        formats.add((Format<?>) field.get(null));
      }
    }
    return formats;
  }

  @Property(seed = "1", tries = 200)
  void everyFieldOfEveryFormatSurvivesARoundTrip(@ForAll long seed) throws Exception {
    for (Format<?> format : formats()) {
      assertRoundTrip(format, seed);
    }
  }

  @Test
  void anUnknownVersionIsRefusedByName() throws Exception {
    for (Format<?> format : formats()) {
      byte[] bytes = sample(format, 1);

      for (int version : List.of(-1, 0, format.version() + 1)) {
        assertThatIOException()
            .isThrownBy(() -> format.fromBytes(version, Slice.of(bytes)))
            .withMessageContainingAll(format.name(), "format " + version, "release");
      }
    }
  }

  @Property(seed = "2", tries = 50)
  void leftoverBytesAndMissingBytesAreRefused(@ForAll long seed) throws Exception {
    for (Format<?> format : formats()) {
      byte[] bytes = sample(format, seed);
      Slice longer = Slice.of(Arrays.copyOf(bytes, bytes.length + 1));
      Slice shorter = Slice.of(bytes).prefix(new Random(seed).nextInt(bytes.length));

      for (Slice wrong : List.of(longer, shorter)) {
        assertThatIOException()
            .isThrownBy(() -> format.fromBytes(format.version(), wrong))
            .withMessageContaining("corrupt");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, Integer.MIN_VALUE, Integer.MAX_VALUE, 200 << 20})
  void aCorruptLengthIsRefusedBeforeAnythingIsAllocated(int length) {
    Slice bytes = Slice.of(ByteBuffer.allocate(64).putInt(length).array());

    for (Format<?> format : List.of(StreamFormats.EMITTED, StateFormats.UNASSIGNED_SPLITS)) {
      assertThatIOException()
          .isThrownBy(() -> format.fromBytes(format.version(), bytes))
          .withMessageContaining("claims a length of " + length);
    }
  }

  @Property(seed = "3", tries = 500)
  void damageFailsWithAnIoExceptionOrNotAtAll(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    for (Format<?> format : formats()) {
      byte[] bytes = sample(format, seed);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

      assertThat(catchThrowable(() -> format.fromBytes(format.version(), Slice.of(bytes))))
          .satisfiesAnyOf(
              e -> assertThat(e).isNull(), e -> assertThat(e).isInstanceOf(IOException.class));
    }
  }

  @Test
  void stateFromAnotherShardCountIsRefused() {
    byte[] bytes = StateFormats.SHARD.toBytes(new ShardState());
    ByteBuffer.wrap(bytes).putInt(64);

    assertThatIOException()
        .isThrownBy(
            () -> StateFormats.SHARD.fromBytes(StateFormats.SHARD.version(), Slice.of(bytes)))
        .withMessageContaining("64 shards");
  }

  private static <T> void assertRoundTrip(Format<T> format, long seed) throws Exception {
    T value = new RandomValues(seed).of(format.type());

    assertThat(format.fromBytes(format.version(), Slice.of(format.toBytes(value))))
        .as(format.name())
        .usingRecursiveComparison()
        .withEqualsForType(Arrays::equals, byte[].class)
        .isEqualTo(value);
  }

  private static <T> byte[] sample(Format<T> format, long seed) throws Exception {
    return format.toBytes(new RandomValues(seed).of(format.type()));
  }
}
