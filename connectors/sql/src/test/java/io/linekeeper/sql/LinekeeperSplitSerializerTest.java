package io.linekeeper.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinekeeperSplitSerializerTest {
  private final LinekeeperSplitSerializer serializer = new LinekeeperSplitSerializer();

  @Test
  void version1KeepsOpening() throws IOException {
    String header = "01" + "000163" + "00000001";
    String group = "000174" + "00000001";
    String row = "000000016b" + "4004000000000000" + "000000020708";

    assertThat(serializer.deserialize(1, HexFormat.of().parseHex(header + group + row)))
        .usingRecursiveComparison()
        .isEqualTo(
            new LinekeeperSplit(
                true, "c", List.of(new EmittedRow(new RowKey("t", "k"), 2.5, new byte[] {7, 8}))));
  }

  @Test
  void aKeyMayBeLongAndInAnyScript() throws IOException {
    RowKey key = new RowKey("t", "ü".repeat(70_000));
    LinekeeperSplit split =
        new LinekeeperSplit(false, "", List.of(new EmittedRow(key, 0, new byte[0])));

    assertThat(serializer.deserialize(serializer.getVersion(), serializer.serialize(split)))
        .usingRecursiveComparison()
        .isEqualTo(split);
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> serializer.deserialize(serializer.getVersion() + 1, new byte[0]))
        .withMessageContaining("Use the newer jar");
  }
}
