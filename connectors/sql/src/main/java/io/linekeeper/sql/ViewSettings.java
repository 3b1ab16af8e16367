package io.linekeeper.sql;

import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** A table's options, which say what view to open. */
record ViewSettings(
    ScanContent content, List<String> topics, KafkaProperties kafka, Duration startupTimeout)
    implements Serializable {}
