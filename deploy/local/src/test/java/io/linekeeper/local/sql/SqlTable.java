package io.linekeeper.local.sql;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.EmbeddedFlink;
import io.linekeeper.local.e2e.Cluster;
import io.linekeeper.local.e2e.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * A running query, and its result as a sink with no transactions would hold it: each change applies
 * at once, and a failover takes nothing back. Any thread may read it.
 *
 * <pre>{@code
 * try (SqlTable odds = SqlTable.ofTrustedRows(cluster, topic)) {
 *   Map<String, String> jsonByKey = odds.column("row");
 * }
 * }</pre>
 */
public final class SqlTable implements AutoCloseable {
  /** Flink copies a sink, which finds its table here. */
  private static final Map<UUID, SqlTable> OPEN = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();
  private final Cluster cluster;
  private final List<String> keyColumns;
  private final Map<String, Row> rows = new HashMap<>();
  private final List<Row> changes = new ArrayList<>();
  private boolean failing;
  private Job job;

  /** Makes an empty table. A row's key is its values in these columns, with spaces between. */
  public SqlTable(Cluster cluster, String... keyColumns) {
    this.cluster = cluster;
    this.keyColumns = List.of(keyColumns);
    OPEN.put(id, this);
  }

  /** Follows one topic by its keys, with the columns offerable, doubt, row and envelope. */
  public static SqlTable ofTrustedRows(Cluster cluster, String topic) {
    String columns = "`key` STRING, offerable BOOLEAN, doubt STRING, `row` STRING, envelope STRING";
    return new SqlTable(cluster, "key")
        .start(
            new Configuration(),
            definition(columns, cluster.broker().bootstrapServers(), topic, ""),
            "SELECT * FROM t");
  }

  /** Defines the table t. Each further option begins with a comma. */
  public static String definition(String columns, String brokers, String topics, String options) {
    return ("CREATE TABLE t (%s) WITH ('connector' = 'linekeeper', 'topic' = '%s',"
            + " 'properties.bootstrap.servers' = '%s'%s);\n")
        .formatted(columns, topics, brokers, options);
  }

  /** Submits a query, which writes over what any earlier one has left. */
  public SqlTable start(Configuration options, String definitions, String query) {
    EmbeddedFlink flink = cluster.flink();
    JobID submitted =
        flink.submit(
            options,
            env -> {
              StreamTableEnvironment tables = StreamTableEnvironment.create(env);
              SqlScript.run(definitions, tables);
              tables.toChangelogStream(tables.sqlQuery(query)).sinkTo(new TableSink(id));
            });
    job = new Job(flink, submitted, cluster.folder());
    return this;
  }

  public Job job() {
    return job;
  }

  /** The result now, by key. */
  public synchronized Map<String, Row> rows() {
    return Map.copyOf(rows);
  }

  /** One column of the result now, as text, by key. */
  public synchronized Map<String, String> column(String name) {
    Function<Map.Entry<String, Row>, String> text = row -> "" + row.getValue().getField(name);
    return rows.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, text));
  }

  /** Waits until a column is exactly this. */
  public void awaitColumn(String name, Map<String, String> expected) {
    await("the query's result")
        .failFast(
            () -> {
              if (job.status().isGloballyTerminalState()) {
                throw new AssertionError("The query has ended: " + job.awaitEnd());
              }
            })
        .untilAsserted(() -> assertThat(column(name)).isEqualTo(expected));
  }

  /** All the changes that have come since this was last called. */
  public synchronized List<Row> takeChanges() {
    List<Row> taken = List.copyOf(changes);
    changes.clear();
    return taken;
  }

  /** Makes the sink fail once, in place of applying the next change. */
  public synchronized void failAtNextChange() {
    failing = true;
  }

  @Override
  public void close() {
    if (job != null) {
      job.cancel();
    }
    OPEN.remove(id);
  }

  private synchronized void apply(Row change) throws IOException {
    if (failing) {
      failing = false;
      throw new IOException("The test fails the sink");
    }
    changes.add(change);
    String key =
        keyColumns.stream()
            .map(name -> "" + change.getField(name))
            .collect(Collectors.joining(" "));
    if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
      rows.put(key, change);
    } else {
      rows.remove(key);
    }
  }

  private record TableSink(UUID table) implements Sink<Row> {
    @Override
    public SinkWriter<Row> createWriter(WriterInitContext unused) {
      return new SinkWriter<>() {
        @Override
        public void write(Row change, Context context) throws IOException {
          OPEN.get(table).apply(Row.copy(change));
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
      };
    }
  }
}
