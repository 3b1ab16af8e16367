package io.linekeeper.sql;

import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A table's options, which say what view to open. */
record ViewSettings(
    ScanContent content,
    List<String> topics,
    KafkaProperties kafka,
    Map<String, String> books,
    Duration startupTimeout)
    implements Serializable {}
