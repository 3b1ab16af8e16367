package io.linekeeper.bench;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result of the benchmark: in each run, one figure, or one over another. */
enum Target {
  THROUGHPUT("throughputRatio", Measure.HEADLINE, "rowsPerSecond", Bound.AT_LEAST, 2),
  SPLICING("splicingRatio", Measure.HEADLINE, "rowsPerSecond", Bound.NONE, 0),
  WEBSOCKET("webSocketRatio", Measure.WEBSOCKET, "rowsPerSecond", Bound.AT_LEAST, 2),
  LINES("linesRatio", Measure.LINES, "rowsPerSecond", Bound.AT_LEAST, 1.8),
  P99("p99Ratio", Measure.HEADLINE, "pooledP99Ms", Bound.AT_MOST, 1),
  P50("p50Ratio", Measure.HEADLINE, "p50Ms", Bound.AT_MOST, 0.5),
  SPLICING_P50("splicingP50Ratio", Measure.HEADLINE, "p50Ms", Bound.NONE, 0),
  OVERFLOW("overflowRowsPerSecond", Measure.OVERFLOW, "overflowRowsPerSecond", Bound.NONE, 0),
  TENFOLD("tenfoldRatio", Measure.TENFOLD, "rowsPerSecond", Bound.AT_LEAST, 0.6),
  SNAPSHOT("snapshotSeconds", Measure.SNAPSHOT, "startSeconds", Bound.FIRST_TRY, 0),
  RECOVERY("recoveryRatio", Measure.RECOVERY, "recoverySeconds", Bound.AT_MOST, 1),
  MANY_START("manyFeedsSeconds", Measure.QUIET, "200.startSeconds", Bound.AT_MOST, 30),
  MANY_CORES("manyFeedsCores", Measure.QUIET, "200.cores", Bound.AT_MOST, 0.5),
  FEW_CORES("fewFeedsCores", Measure.QUIET, "4.cores", Bound.AT_MOST, 0.03),
  PARALLELISM("parallelismRatio", Measure.PARALLELISM, "rowsPerSecond", Bound.NONE, 0),
  SHARPAPI("sharpApiAvailability", Measure.AVAILABILITY, "sharpapi.usable", Bound.AT_LEAST, 0.9),
  UNABATED("unabatedAvailability", Measure.AVAILABILITY, "unabated.usable", Bound.AT_LEAST, 0.85),
  SPORTRADAR(
      "sportradarAvailability", Measure.AVAILABILITY, "sportradar.usable", Bound.AT_LEAST, 0.8),
  BOARD_CPU("boardCpuSeconds", Measure.BOARD, "audit.cpuSeconds", Bound.AT_MOST, 2),
  BOARD_JOURNAL("boardJournalShare", Measure.BOARD, "audit.journalShare", Bound.AT_MOST, 0.02),
  RECONNECT_CPU("reconnectCpuRatio", Measure.RECONNECT, "cpuPerRowRatio", Bound.AT_MOST, 1.5),
  RECONNECT_P99("reconnectP99Ms", Measure.RECONNECT, "large.otherP99Ms", Bound.AT_MOST, 100),
  TABLE("tableGrowth", Measure.COMMANDS, "tableSeconds", Bound.AT_MOST, 10),
  TRUSTED_TABLE("trustedTableGrowth", Measure.COMMANDS, "trustedTableSeconds", Bound.AT_MOST, 10),
  PRICES("pricesGrowth", Measure.COMMANDS, "pricesSeconds", Bound.AT_MOST, 10),
  SQL_ROWS("sqlRowsGrowth", Measure.COMMANDS, "sqlRowsSeconds", Bound.AT_MOST, 10),
  SQL_PRICES("sqlPricesGrowth", Measure.COMMANDS, "sqlPricesSeconds", Bound.AT_MOST, 10),
  EXPLAIN("explainGrowth", Measure.COMMANDS, "explainSeconds", Bound.AT_MOST, 10),
  STATUS("statusGrowth", Measure.COMMANDS, "statusSeconds", Bound.AT_MOST, 10),
  REPLAY("replayGrowth", Measure.COMMANDS, "replaySeconds", Bound.AT_MOST, 10),
  READ_BACK("readBackGrowth", Measure.COMMANDS, "readBackSeconds", Bound.AT_MOST, 10),
  CLIENT_ROWS("clientAddedMs", Measure.CLIENT, "rows.addedMs", Bound.AT_MOST, 1),
  CLIENT_PRICES("clientPricesAddedMs", Measure.CLIENT, "prices.addedMs", Bound.AT_MOST, 1);

  enum Bound {
    AT_LEAST,
    AT_MOST,
    /** A second try makes the run invalid. */
    FIRST_TRY,
    NONE
  }

  final String key;
  final Measure measure;
  final Bound bound;
  private final String figure;
  private final double limit;

  Target(String key, Measure measure, String figure, Bound bound, double limit) {
    this.key = key;
    this.measure = measure;
    this.figure = figure;
    this.bound = bound;
    this.limit = limit;
  }

  String numerator() {
    if (measure == Measure.COMMANDS) {
      return measure + ".large." + figure;
    }
    if (Set.of(Measure.CLIENT, Measure.QUIET, Measure.BOARD, Measure.RECONNECT).contains(measure)) {
      return measure + "." + figure;
    }
    return Side.LINEKEEPER.label(this == RECOVERY ? Measure.HEADLINE : measure) + "." + figure;
  }

  @Nullable String denominator() {
    return switch (this) {
      case SNAPSHOT, OVERFLOW, SHARPAPI, UNABATED, SPORTRADAR, CLIENT_ROWS, CLIENT_PRICES -> null;
      case SPLICING, SPLICING_P50 -> Side.SPLICING.label(measure) + "." + figure;
      case MANY_START, MANY_CORES, FEW_CORES -> null;
      case RECOVERY -> Side.LINEKEEPER.label(Measure.HEADLINE) + ".startSeconds";
      case TENFOLD, PARALLELISM -> THROUGHPUT.numerator();
      case BOARD_CPU, BOARD_JOURNAL, RECONNECT_CPU, RECONNECT_P99 -> null;
      case TABLE, TRUSTED_TABLE, PRICES, SQL_ROWS, SQL_PRICES, EXPLAIN, STATUS, REPLAY, READ_BACK ->
          measure + ".small." + figure;
      default -> Side.BASELINE.label(measure) + "." + figure;
    };
  }

  boolean isIn(Plan plan) {
    boolean paired =
        Stream.of(Side.BASELINE, Side.SPLICING)
            .anyMatch(relay -> String.valueOf(denominator()).startsWith(relay.label(measure)));
    return plan.has(measure) && !(paired && plan.oursOnly());
  }

  boolean allows(double value) {
    return switch (bound) {
      case AT_LEAST -> value >= limit;
      case AT_MOST -> value <= limit;
      case FIRST_TRY, NONE -> true;
    };
  }

  String describe() {
    return switch (bound) {
      case AT_LEAST -> "at least " + limit;
      case AT_MOST -> "at most " + limit;
      case FIRST_TRY -> "live at first try";
      case NONE -> "";
    };
  }
}
