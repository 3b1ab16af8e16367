package io.linekeeper.sql;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table as the planner sees it. With a primary key it gives upserts, and the source keeps only
 * keys. With none it gives whole retractions, and keeps the columns that the query uses.
 */
final class LinekeeperTableSource implements ScanTableSource, SupportsProjectionPushDown {
  private final ViewSettings settings;
  private final boolean upsert;
  private DataType columns;

  LinekeeperTableSource(ViewSettings settings, DataType columns, boolean upsert) {
    this.settings = settings;
    this.columns = columns;
    this.upsert = upsert;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return upsert ? ChangelogMode.upsert(/* keyOnlyDeletes= */ true) : ChangelogMode.all();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    RowLayout layout =
        new RowLayout(
            (RowType) columns.getLogicalType(), context.createTypeInformation(columns), upsert);
    return SourceProvider.of(new LinekeeperSource(settings, layout));
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] projectedFields, DataType producedDataType) {
    columns = producedDataType;
  }

  @Override
  public DynamicTableSource copy() {
    return new LinekeeperTableSource(settings, columns, upsert);
  }

  @Override
  public String asSummaryString() {
    return "Linekeeper";
  }
}
