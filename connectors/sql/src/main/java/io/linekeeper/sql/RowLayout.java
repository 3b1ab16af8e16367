package io.linekeeper.sql;

import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * The columns that a query reads.
 *
 * @param upsert whether a primary key replaces and removes rows
 */
record RowLayout(RowType columns, TypeInformation<RowData> type, boolean upsert)
    implements Serializable {
  /** Names the columns that an {@link EmittedRow} holds. Each name has one type. */
  String storedColumns() {
    return upsert ? "a primary key" : "the columns " + columns.getFieldNames();
  }
}
