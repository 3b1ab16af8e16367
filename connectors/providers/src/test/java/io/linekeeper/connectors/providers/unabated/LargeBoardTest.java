package io.linekeeper.connectors.providers.unabated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a generated board in a JVM of its own, whose heap is far smaller than the board. */
class LargeBoardTest {
  private static final int GROUPS = 30_000;
  private static final int LINES_PER_GROUP = 2;

  @Timeout(120)
  @ParameterizedTest
  @ValueSource(strings = {"ids-first", "ids-last"})
  void aFortyMegabyteBoardIsReadInASmallHeap(String order) throws Exception {
    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx20m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                LargeBoardTest.class.getName(),
                order)
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(reader.getInputStream().readAllBytes(), UTF_8);

      assertThat(output).contains("rows=" + GROUPS * LINES_PER_GROUP + " swept=true large=true");
    } finally {
      reader.destroyForcibly();
    }
  }

  public static void main(String[] args) throws IOException {
    Generated board = new Generated(args[0].equals("ids-last"));
    Map<String, Integer> calls = new HashMap<>();
    Scan.Output out =
        Fixture.recorder(
            Scan.Output.class,
            (name, arguments) -> {
              if (!name.equals("put") || hasItsIds((Change) arguments.get(0))) {
                calls.merge(name, 1, Integer::sum);
              }
            });
    Fixture.scan(UnabatedChannel.LINES, 200, board, out);
    System.out.printf(
        "rows=%d swept=%b large=%b%n",
        calls.get("put"), calls.containsKey("end"), board.bytes > 40_000_000);
  }

  private static boolean hasItsIds(Change line) {
    Json market = Json.trusted(line.body()).get("market");
    return Stream.of("eventId", "periodTypeId", "sideIndex")
        .allMatch(id -> market.get(id).isNumber());
  }

  /** One period, a group at a time, with prices and times that vary as real ones do. */
  private static final class Generated extends InputStream {
    private final Random random = new Random(1);
    private final boolean idsLast;
    private InputStream current = InputStream.nullInputStream();
    private int piece;
    long bytes;

    Generated(boolean idsLast) {
      this.idsLast = idsLast;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (current.available() == 0 && piece <= GROUPS + 1) {
        current = nextPiece();
      }
      return current.read(into, offset, length);
    }

    private InputStream nextPiece() {
      String[] frame =
          object(
                  "'success':true",
                  "'data':{'odds':{'nba':{'periodTypes':{'game':"
                      + object("'periodTypeId':1", "'pregame':{@}")
                      + "}}}}")
              .split("@", -1);
      String text = piece == 0 ? frame[0] : piece > GROUPS ? frame[1] : group();
      piece++;
      bytes += text.length();
      return new ByteArrayInputStream(text.replace('\'', '"').getBytes(UTF_8));
    }

    private String group() {
      String sides = "'sides':{'si0':" + side(0) + ",'si1':" + side(1) + "}";
      return (piece > 1 ? ",'g" : "'g") + piece + "':" + object("'eventId':" + piece / 500, sides);
    }

    private String side(int index) {
      long id = 19_550_000_000L + 2L * piece + index;
      long at = 1_793_668_300_000L + random.nextInt(600_000);
      String line = quote(id, at) + ",'alternateLines':[{" + quote(id, at) + "}]";
      return object("'sideIndex':" + index, "'marketSourceLines':{'2':{" + line + "}}");
    }

    private String quote(long id, long at) {
      return ("'marketId':%d,'marketLineId':%d,'marketSourceId':2,'points':%d.5,'price':%d,"
              + "'sourcePrice':%<d.0,'sourceFormat':1,'statusId':1,'disabled':false,'liquidity':0.0,"
              + "'sequenceNumber':%d,'modifiedOn':'%s',"
              + "'deepLink':'https://links.example/deeplink/odds/2/%2$d/%3$d.5'")
          .formatted(
              id / 50,
              id,
              random.nextInt(40),
              100 + random.nextInt(99),
              at,
              Instant.ofEpochMilli(at));
    }

    private String object(String id, String children) {
      return "{" + (idsLast ? children + "," + id : id + "," + children) + "}";
    }
  }
}
