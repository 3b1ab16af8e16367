package io.linekeeper.local.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.utils.SecurityUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that demands TLS, SASL and ACLs, at a site that creates its own topics. */
class SecuredKafkaIT {
  private static final String STORE_PASSWORD = "marker-store";
  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static SimulatorServer providers;

  @BeforeAll
  static void start() throws Exception {
    Path store = folder.resolve("store.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    broker =
        EmbeddedBroker.start(
            folder.resolve("kafka"),
            0,
            Map.ofEntries(
                entry(
                    "listener.security.protocol.map",
                    "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT"),
                entry("ssl.keystore.location", store.toString()),
                entry("ssl.keystore.password", STORE_PASSWORD),
                entry("sasl.enabled.mechanisms", "PLAIN"),
                entry(
                    "listener.name.client.plain.sasl.jaas.config",
                    PLAIN + "user_admin=\"admin\" user_job=\"marker\\\"job\";"),
                entry(
                    "authorizer.class.name",
                    "org.apache.kafka.metadata.authorizer.StandardAuthorizer"),
                entry("super.users", "User:ANONYMOUS;User:admin")));
    providers = SimulatorServer.start(SimulatorOptions.tiny(5), ServerOptions.loopback());
  }

  @AfterAll
  static void stop() {
    providers.close();
    broker.close();
  }

  @Test
  void whatTopicsListsIsEnoughForAnExactlyOnceRunThatShowsNoSecret() throws Exception {
    Path file = write("site", "job", "marker\"job");
    Outcome.of("check", file, "--online").fails(1, "denied access", "linekeeper topics");

    JsonNode needs = Json.parse(Outcome.of("topics", file, "--json").succeeds());
    try (Admin admin = admin()) {
      admin.createAcls(acls(needs)).all().get();
      await()
          .untilAsserted(
              () -> Outcome.of("check", file, "--online").fails(1, "create-topics is false"));
      admin.createTopics(topics(needs)).all().get();
    }
    await().untilAsserted(() -> Outcome.of("check", file, "--online").succeeds());
    assertThat(providers.provider("sharpapi").openStreams()).isZero();

    Path data = folder.resolve("data");
    try (Background run = new Background(folder, "run", file, "--data-dir", data, "--ui-port", 0)) {
      run.awaitLine("nba.odds +live.*");
      assertThat(Outcome.of("table", file, "nba", "odds").succeeds())
          .hasLineCount(providers.provider("sharpapi").table("odds").size());
      assertThat(run.stop().succeeds()).doesNotContain("marker", "restarts");
    }
    assertThat(data.resolve("linekeeper.log"))
        .content()
        .contains("Linekeeper")
        .doesNotContain("marker-", "marker\"", "marker\\");
  }

  @Test
  void refusedCredentialsAndAnUntrustedBrokerAreNamed() throws Exception {
    Outcome.of("status", write("wrong", "job", "guess"))
        .fails(1, "refused the credentials", "kafka.properties");

    Path file = write("untrusted", "job", "marker\"job");
    Files.writeString(file, Files.readString(file).replace("store.p12", "absent.p12"));
    Outcome.of("status", file).fails(1, "absent.p12", "kafka.properties");
    Files.writeString(file, Files.readString(file).replaceAll(".*ssl.truststore.*", ""));
    Outcome.of("status", file).fails(1, "TLS handshake");
  }

  @Test
  void aTopicThatIsNotCompactedEndsTheRun() throws Exception {
    Path file = write("loose", "admin", "admin");
    List<NewTopic> topics = topics(Json.parse(Outcome.of("topics", file, "--json").succeeds()));
    topics.get(0).configs(Map.of());
    try (Admin admin = admin()) {
      admin.createTopics(topics).all().get();
    }

    try (Background run =
        new Background(
            folder, "run", file, "--data-dir", folder.resolve("loose"), "--ui-port", 0)) {
      run.awaitEnd().fails(1, "loose.nba.odds", "cleanup.policy=compact");
    }
  }

  @Test
  void checkOnlineNamesARefusedKey() throws Exception {
    Path file = write("key", "admin", "admin");
    Files.writeString(file, Files.readString(file).replace("create-topics: false", ""));
    providers.provider("sharpapi").inject(SharpApiFault.BAD_KEY);
    Outcome outcome = Outcome.of("check", file, "--online");
    providers.provider("sharpapi").calm();

    outcome.fails(1, "nba: ", "refused the key");
    assertThat(outcome.out()).contains("5 for the job to create");
  }

  private static Admin admin() throws Exception {
    return Admin.create(
        ConfigFile.load(write("admin", "admin", "admin")).kafka().clientProperties());
  }

  private static List<NewTopic> topics(JsonNode needs) {
    List<NewTopic> topics = new ArrayList<>();
    for (JsonNode topic : needs.get("topics")) {
      Map<String, String> settings = new HashMap<>();
      topic.get("settings").forEachEntry((name, value) -> settings.put(name, value.asText()));
      topics.add(
          new NewTopic(topic.get("name").asText(), topic.get("partitions").asInt(), (short) 1)
              .configs(settings));
    }
    return topics;
  }

  private static List<AclBinding> acls(JsonNode needs) {
    List<AclBinding> acls = new ArrayList<>();
    for (JsonNode acl : needs.get("acls")) {
      ResourcePattern resources =
          new ResourcePattern(
              SecurityUtils.resourceType(acl.get("resourceType").asText()),
              acl.get("prefix").asText(),
              PatternType.PREFIXED);
      for (JsonNode operation : acl.get("operations")) {
        acls.add(
            new AclBinding(
                resources,
                new AccessControlEntry(
                    "User:job",
                    "*",
                    SecurityUtils.operation(operation.asText()),
                    AclPermissionType.ALLOW)));
      }
    }
    return acls;
  }

  private static Path write(String prefix, String user, String password) throws Exception {
    return Files.writeString(
        folder.resolve(prefix + ".yaml"),
        """
        kafka:
          bootstrap-servers: %s
          topic-prefix: %s
          create-topics: false
          delivery: exactly-once
          properties:
            security.protocol: SASL_SSL
            ssl.truststore.location: %s
            ssl.truststore.password: ${file:%s}
            sasl.mechanism: PLAIN
            sasl.jaas.config: %s username="%s" password="${file:%s}";
        feeds:
          nba:
            provider: sharpapi
            transport: sse
            api-key: ${file:%s}
            base-url: %s
        """
            .formatted(
                broker.bootstrapServers(),
                prefix,
                folder.resolve("store.p12"),
                Files.writeString(folder.resolve("store.secret"), STORE_PASSWORD),
                PLAIN,
                user,
                Files.writeString(folder.resolve(prefix + ".secret"), password + "\n"),
                Files.writeString(folder.resolve("api.secret"), "marker-key"),
                providers.baseUrl()));
  }
}
