package io.linekeeper.job;

import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.PluginFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** {@code flink run linekeeper-job.jar --config FILE}. */
public final class LinekeeperJob {
  private LinekeeperJob() {}

  /** In application mode this runs on the JobManager, so it throws and never exits. */
  public static void main(String[] args) throws Exception {
    // Flink's standalone entry point takes --config for its own --configDir, so it is optional.
    int fileAt = args.length > 0 && args[0].equals("--config") ? 1 : 0;
    if (args.length != fileAt + 1) {
      throw new IllegalArgumentException(
          "Name the configuration file: flink run linekeeper-job.jar --config FILE."
              + " With standalone-job, give FILE alone.");
    }
    JobConfig config = load(Path.of(args[fileAt]));
    if (config.kafka().bootstrapServers() == null) {
      throw new IllegalArgumentException(
          args[fileAt] + " has no kafka.bootstrap-servers, which a cluster needs. Add it.");
    }
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment(Topology.flinkOptions(config));
    shipPlugins(env);
    // The submitting machine may have neither Kafka's secrets nor a route to it, so the topics are
    // left for the source to create and check.
    Topology.wire(env, config);
    env.execute();
  }

  /** Flink's client prints this one type of exception as its message and its own frames alone. */
  private static JobConfig load(Path file) {
    try {
      return ConfigFile.load(file);
    } catch (ConfigException e) {
      InvalidProgramException refusal = new InvalidProgramException(e.getMessage());
      refusal.setStackTrace(new StackTraceElement[0]);
      throw refusal;
    }
  }

  /** Flink uploads these jars with the job's own, and loads them together on every node. */
  private static void shipPlugins(StreamExecutionEnvironment env) {
    List<String> jars =
        new ArrayList<>(env.getConfiguration().getOptional(PipelineOptions.JARS).orElse(List.of()));
    if (jars.addAll(PluginFolder.jars().stream().map(jar -> jar.toUri().toString()).toList())) {
      env.configure(new Configuration().set(PipelineOptions.JARS, jars));
    }
  }
}
