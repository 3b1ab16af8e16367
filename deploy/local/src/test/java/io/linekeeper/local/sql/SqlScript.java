package io.linekeeper.local.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Runs the statements of a file, in place of Flink's SQL client. */
public final class SqlScript {
  private SqlScript() {}

  public static void main(String[] arguments) throws IOException {
    run(
        Files.readString(Path.of(arguments[0])),
        TableEnvironment.create(EnvironmentSettings.inStreamingMode()));
  }

  /** Each statement ends with a semicolon at the end of a line. */
  static void run(String script, TableEnvironment tables) {
    Stream.of(script.replaceAll("--.*", "").split(";\\s*\n"))
        .filter(statement -> !statement.isBlank())
        .forEach(tables::executeSql);
  }
}
