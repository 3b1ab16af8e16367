package io.linekeeper.bench;

import io.linekeeper.local.EmbeddedFlink;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * The process that runs {@code SELECT *} on the SQL source for a {@link CommandsRun}, in a Flink of
 * its own. It exits with 0 once the result has every key.
 */
public final class SqlProcess {
  /** The table's {@code scan.content}, with the columns that a query would usually read. */
  enum Content {
    ROWS("offerable BOOLEAN, `row` STRING"),
    PRICES("book STRING, event STRING, outcome STRING, `decimal` DECIMAL(18, 6)");

    private final String columns;

    Content(String columns) {
      this.columns = columns;
    }
  }

  // Flink copies a sink, so what it finds is static.
  private static final Set<String> KEYS = ConcurrentHashMap.newKeySet();
  private static final CompletableFuture<Boolean> COMPLETE = new CompletableFuture<>();

  private SqlProcess() {}

  /** Takes the content, the broker, the topic and the number of keys. */
  public static void main(String[] args) {
    // Flink's threads would keep the process alive after a failure.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    Content content = Content.valueOf(args[0]);
    String table =
        """
        CREATE TABLE t (`key` STRING, %s) WITH ('connector' = 'linekeeper', 'scan.content' = '%s',
          'properties.bootstrap.servers' = '%s', 'topic' = '%s')
        """
            .formatted(content.columns, content, args[1], args[2]);
    EmbeddedFlink flink = EmbeddedFlink.start(new Configuration(), 0);
    JobID query =
        flink.submit(
            new Configuration(),
            env -> {
              StreamTableEnvironment tables = StreamTableEnvironment.create(env);
              tables.executeSql(table);
              tables
                  .toChangelogStream(tables.sqlQuery("SELECT * FROM t"))
                  .sinkTo(new KeyCounter(Integer.parseInt(args[3])));
            });
    Object first =
        CompletableFuture.anyOf(COMPLETE, flink.cluster().requestJobResult(query)).join();
    if (first instanceof JobResult ended) {
      throw new IllegalStateException(
          "The query ended early.", ended.getSerializedThrowable().orElse(null));
    }
    System.exit(0);
  }

  private record KeyCounter(int expected) implements Sink<Row> {
    @Override
    public SinkWriter<Row> createWriter(WriterInitContext unused) {
      return new SinkWriter<>() {
        @Override
        public void write(Row change, Context context) {
          String key = String.valueOf(change.getField(0));
          if (change.getKind() == RowKind.DELETE) {
            KEYS.remove(key);
          } else if (KEYS.add(key) && KEYS.size() == expected) {
            COMPLETE.complete(true);
          }
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
      };
    }
  }
}
