package io.linekeeper.local.e2e;

import static io.linekeeper.local.e2e.Patience.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.job.Topology;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.SubmissionIds;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.simulator.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;

/** All that a job leaves for others to read. Bytes become one character each, for searching. */
final class Traces {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final int METRICS_PER_REQUEST = 15;

  private Traces() {}

  /** A file, or every file under a folder. */
  static String files(Path root) throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }

  static String jobGraph(JobConfig config) throws IOException {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(Topology.flinkOptions(config));
    Topology.build(env, config, SubmissionIds.next(), null);
    return text(InstantiationUtil.serializeObject(env.getStreamGraph().getJobGraph()));
  }

  /** Keys, values and headers. */
  static String topic(JobConfig config, String topic) {
    StringBuilder all = new StringBuilder();
    try (TopicReader reader = new TopicReader(config.kafka(), List.of(topic))) {
      reader.readToEnd(
          record -> {
            all.append(text(record.key())).append(text(record.value()));
            record
                .headers()
                .forEach(header -> all.append(header.key()).append(text(header.value())));
          });
    }
    return all.toString();
  }

  /** A page of Flink's REST API, under the job's own path. */
  static String page(Job job, String path) throws IOException, InterruptedException {
    var request = HttpRequest.newBuilder(job.flink().url().resolve("/jobs/" + job.id() + path));
    var response = HTTP.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(path + " gave " + response.body());
    }
    return response.body();
  }

  /** The names and values of every task's metrics, once Flink has fetched some. */
  static String metrics(Job job) throws IOException, InterruptedException {
    StringBuilder all = new StringBuilder();
    for (JsonNode vertex : Json.parse(page(job, "")).path("vertices")) {
      String path = "/vertices/" + vertex.path("id").asText() + "/metrics";
      List<String> names =
          await("metrics")
              .until(
                  () -> Json.parse(page(job, path)).findValuesAsText("id"), ids -> !ids.isEmpty());
      all.append(names);
      for (int from = 0; from < names.size(); from += METRICS_PER_REQUEST) {
        List<String> some = names.subList(from, Math.min(names.size(), from + METRICS_PER_REQUEST));
        all.append(page(job, path + "?get=" + URLEncoder.encode(String.join(",", some), UTF_8)));
      }
    }
    return all.toString();
  }

  private static String text(byte[] bytes) {
    return bytes == null ? "" : new String(bytes, ISO_8859_1);
  }
}
