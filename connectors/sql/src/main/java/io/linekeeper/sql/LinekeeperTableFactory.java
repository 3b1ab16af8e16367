package io.linekeeper.sql;

import static io.linekeeper.sql.LinekeeperConnectorOptions.BOOKS;
import static io.linekeeper.sql.LinekeeperConnectorOptions.BOOTSTRAP_SERVERS;
import static io.linekeeper.sql.LinekeeperConnectorOptions.PROPERTIES_PREFIX;
import static io.linekeeper.sql.LinekeeperConnectorOptions.SCAN_CONTENT;
import static io.linekeeper.sql.LinekeeperConnectorOptions.SCAN_STARTUP_TIMEOUT;
import static io.linekeeper.sql.LinekeeperConnectorOptions.TOPIC;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;

/** Checks a table's options, columns and key while a query is planned. */
public final class LinekeeperTableFactory implements DynamicTableSourceFactory {
  @Override
  public String factoryIdentifier() {
    return "linekeeper";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(TOPIC, BOOTSTRAP_SERVERS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(SCAN_CONTENT, SCAN_STARTUP_TIMEOUT, BOOKS);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(PROPERTIES_PREFIX);
    ReadableConfig options = helper.getOptions();
    ViewSettings settings =
        new ViewSettings(
            options.get(SCAN_CONTENT),
            options.get(TOPIC).stream().map(String::strip).distinct().toList(),
            KafkaProperties.of(context.getCatalogTable().getOptions()),
            Map.copyOf(options.get(BOOKS)),
            options.get(SCAN_STARTUP_TIMEOUT));
    if (settings.topics().isEmpty()) {
      throw new ValidationException("'topic' is empty. Name at least one data topic.");
    }
    Content<?> content = Content.of(settings.content());
    content.validate(settings);
    DataType columns = context.getPhysicalRowDataType();
    ((RowType) columns.getLogicalType()).getFields().forEach(field -> checkColumn(field, content));
    Optional<UniqueConstraint> key = context.getCatalogTable().getResolvedSchema().getPrimaryKey();
    key.ifPresent(declared -> checkPrimaryKey(declared.getColumns(), content, settings.topics()));
    return new LinekeeperTableSource(settings, columns, key.isPresent());
  }

  private static void checkColumn(RowField declared, Content<?> content) {
    String name = declared.getName();
    LogicalType type = content.column(name, 0).type().getLogicalType();
    // A primary key makes its columns NOT NULL. Any other column is null in a removal by key.
    boolean ofKey = name.equals(content.topicOrFeed()) || name.equals(Content.KEY);
    if (!type.equals(ofKey ? declared.getType().copy(true) : declared.getType())) {
      throw new ValidationException(
          "The column `%s` is declared as %s. Declare it as %s."
              .formatted(name, declared.getType().asSummaryString(), type.asSummaryString()));
    }
  }

  /** Under any other key, one row's removal could take another row with it. */
  private static void checkPrimaryKey(List<String> key, Content<?> content, List<String> topics) {
    if (!Set.copyOf(key).equals(Set.of(content.topicOrFeed(), Content.KEY))
        && !(key.equals(List.of(Content.KEY)) && topics.size() == 1)) {
      throw new ValidationException(
          "The primary key %s is not unique. Declare (%s, key), or (key) for one topic, or none."
              .formatted(key, content.topicOrFeed()));
    }
  }
}
