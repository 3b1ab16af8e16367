package io.linekeeper.sql;

import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.linekeeper.client.prices.Price;
import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;

class LinekeeperTableFactoryTest {
  private final Map<String, String> options =
      new HashMap<>(
          Map.of(
              "connector", "linekeeper",
              "topic", "p.a.odds; p.b.lines",
              "properties.bootstrap.servers", "127.0.0.1:9092",
              "properties.sasl.jaas.config", "marker"));
  private final Map<String, DataType> columns = new HashMap<>(Map.of("key", STRING().notNull()));
  private List<String> primaryKey = List.of();

  @Test
  void aPrimaryKeyGivesUpsertsAndNoneGivesRetractions() {
    assertThat(plan().getChangelogMode()).isEqualTo(ChangelogMode.all());

    columns.put("topic", STRING().notNull());
    primaryKey = List.of("key", "topic");
    assertThat(plan().getChangelogMode()).isEqualTo(ChangelogMode.upsert());
    assertThat(plan().getChangelogMode().keyOnlyDeletes()).isTrue();
  }

  @Test
  void theKeyAloneIsUniqueOnlyInOneTopic() {
    primaryKey = List.of("key");
    assertThat(refusal()).contains("The primary key [key] is not unique. Declare (topic, key)");

    options.put("topic", "p.a.odds");
    assertThat(plan().getChangelogMode()).isEqualTo(ChangelogMode.upsert());
  }

  @Test
  void anUnknownOptionIsRefusedWithTheChoices() {
    options.put("format", "json");
    assertThat(refusal()).contains("Unsupported options", "scan.content", "scan.startup.timeout");

    options.remove("format");
    options.put("scan.content", "odds");
    assertThat(refusal()).contains("[ROWS, PRICES]");
  }

  @Test
  void aTableNeedsATopic() {
    options.put("topic", "");
    assertThat(refusal()).contains("'topic' is empty");
  }

  @Test
  void anUnknownColumnIsRefusedWithTheChoices() {
    columns.put("book", STRING());
    assertThat(refusal()).contains("no column `book`", "Choose from topic, key, scope, offerable");

    options.put("scan.content", "prices");
    assertThat(plan()).isNotNull();
  }

  @Test
  void aColumnHasOneTypeAndMayBeNull() {
    columns.put("receivedAt", BIGINT());
    assertThat(refusal()).contains("`receivedAt` is declared as BIGINT", "as TIMESTAMP_LTZ(3).");

    columns.remove("receivedAt");
    columns.put("offerable", BOOLEAN().notNull());
    assertThat(refusal()).contains("declared as BOOLEAN NOT NULL. Declare it as BOOLEAN.");
  }

  @Test
  void booksAreCheckedAndAreOnlyForPrices() {
    options.put("books.unabated:108", "shop");
    assertThat(refusal()).contains("'books' is for prices");

    options.put("scan.content", "prices");
    assertThat(refusal()).contains("unabated:108=shop", "sportsbook, exchange");

    options.put("books.unabated:108", "sporttrade/exchange");
    assertThat(plan()).isNotNull();
  }

  @Test
  void twoPrefixesMayNotShareAFeedOfPrices() {
    options.put("scan.content", "prices");
    options.put("topic", "east.nba.odds;west.nba.odds");

    assertThat(refusal()).contains("[east.nba.odds, west.nba.odds]", "Give each prefix a table");
  }

  @Test
  void noPropertysValueIsPrinted() {
    KafkaProperties kafka = KafkaProperties.of(options);

    assertThat(kafka.values()).containsEntry("sasl.jaas.config", "marker").hasSize(2);
    assertThat(kafka.toString()).doesNotContain("marker");
  }

  @Test
  void everyFieldOfAPriceIsAColumn() {
    assertThat(Stream.of(Price.class.getRecordComponents()).map(RecordComponent::getName))
        .filteredOn(name -> !name.equals("names"))
        .allSatisfy(name -> assertThat(new PriceContent().column(name, 0)).isNotNull());
  }

  @Test
  void theManualGivesEveryColumnWithItsType() throws IOException {
    List<String> manual = Files.readAllLines(Path.of("../../docs/sql.md"));

    for (ScanContent content : ScanContent.values()) {
      for (Column<?> column : Content.of(content).ownColumns()) {
        String type = "`" + column.type().getLogicalType().asSummaryString() + "`";
        assertThat(manual)
            .as(column.name())
            .anyMatch(line -> line.contains("`" + column.name() + "`") && line.contains(type));
      }
    }
  }

  private String refusal() {
    Throwable thrown = catchThrowable(this::plan);
    assertThat(thrown).isNotNull();
    String trace = ExceptionUtils.stringifyException(thrown);
    assertThat(trace).contains("ValidationException").doesNotContain("marker");
    return trace;
  }

  private ScanTableSource plan() {
    ResolvedSchema schema =
        new ResolvedSchema(
            ResolvedSchema.physical(List.copyOf(columns.keySet()), List.copyOf(columns.values()))
                .getColumns(),
            List.of(),
            primaryKey.isEmpty() ? null : UniqueConstraint.primaryKey("pk", primaryKey),
            List.of());
    CatalogTable table =
        CatalogTable.newBuilder()
            .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
            .options(options)
            .build();
    return (ScanTableSource)
        FactoryUtil.createDynamicTableSource(
            null,
            ObjectIdentifier.of("catalog", "database", "t"),
            new ResolvedCatalogTable(table, schema),
            Map.of(),
            new Configuration(),
            getClass().getClassLoader(),
            false);
  }
}
