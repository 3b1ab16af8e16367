package io.linekeeper.sql;

import static io.linekeeper.sql.LinekeeperConnectorOptions.BOOTSTRAP_SERVERS;
import static io.linekeeper.sql.LinekeeperConnectorOptions.PROPERTIES_PREFIX;
import static io.linekeeper.sql.LinekeeperConnectorOptions.SCAN_CONTENT;
import static io.linekeeper.sql.LinekeeperConnectorOptions.SCAN_STARTUP_TIMEOUT;
import static io.linekeeper.sql.LinekeeperConnectorOptions.TOPIC;

import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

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
    return Set.of(SCAN_CONTENT, SCAN_STARTUP_TIMEOUT);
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
            options.get(SCAN_STARTUP_TIMEOUT));
    if (settings.topics().isEmpty()) {
      throw new ValidationException("'topic' is empty. Name at least one data topic.");
    }
    DataType columns = context.getPhysicalRowDataType();
    ((RowType) columns.getLogicalType()).getFields().forEach(Content.of(settings.content())::check);
    List<String> key =
        context
            .getCatalogTable()
            .getResolvedSchema()
            .getPrimaryKey()
            .map(UniqueConstraint::getColumns)
            .orElse(List.of());
    checkPrimaryKey(Set.copyOf(key), settings.topics());
    return new LinekeeperTableSource(settings, columns, !key.isEmpty());
  }

  /** Under any other key, one row's removal could take another row with it. */
  private static void checkPrimaryKey(Set<String> key, List<String> topics) {
    if (!key.isEmpty()
        && !key.equals(Set.of(Content.TOPIC, Content.KEY))
        && !(key.equals(Set.of(Content.KEY)) && topics.size() == 1)) {
      throw new ValidationException(
          "The primary key is not unique. Declare (topic, key), or (key) for one topic, or none.");
    }
  }
}
