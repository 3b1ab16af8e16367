package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.json.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.Properties;

/** What each version of the formats wrote for the tests' samples. */
final class PinnedBytes {
  private PinnedBytes() {}

  static Slice of(int version, String sample) throws IOException {
    return Slice.of(HexFormat.of().parseHex(hex(version, sample)));
  }

  static String hex(int version, String sample) throws IOException {
    Properties pinned = new Properties();
    try (InputStream in =
        PinnedBytes.class.getResourceAsStream("format-" + version + ".properties")) {
      pinned.load(in);
    }
    return pinned.getProperty(sample, "");
  }
}
