package io.linekeeper.connectors.source.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

final class HttpTransportCloseTest extends TransportFixture {

  /** As in a TaskManager: a job's classes, OkHttp's included, have a class loader of their own. */
  @Test
  void aClosedTransportLeavesNoSocketNoThreadAndNothingThatPinsItsClassLoader() throws Exception {
    ScriptedServer server =
        serve(
            peer -> {
              if (peer.head.startsWith("GET /refused")) {
                peer.respond(500, "Content-Length: 99999").write("x".repeat(9999)).awaitHangUp();
              } else {
                peer.accept().awaitHangUp();
              }
            });

    WeakReference<ClassLoader> loader = runJob(server.port());

    Heard.until(() -> server.finished.get() == server.requests.size());
    assertThat(server.requests).hasSize(8);
    Heard.until(
        () -> {
          System.gc();
          return loader.get() == null;
        });
  }

  @Test
  void nothingStartsAfterClose() throws IOException {
    Request request = serve(peer -> {}).request("http");
    transport.close();

    assertThatIllegalStateException().isThrownBy(() -> call(request));
  }

  private static WeakReference<ClassLoader> runJob(int port) throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(new File(entry).toURI().toURL());
    }
    // Logging stays with the parent, as it does in Flink.
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.matches("org\\.(slf4j|awaitility)\\..*")
                ? Class.forName(name)
                : super.findClass(name);
          }
        }) {
      Class<? extends IntConsumer> job =
          loader.loadClass(Job.class.getName()).asSubclass(IntConsumer.class);
      job.getConstructor().newInstance().accept(port);
      return new WeakReference<>(loader);
    }
  }

  /** Closes a transport that has had every kind of exchange, some ended and some blocked. */
  public static final class Job implements IntConsumer {
    @Override
    public void accept(int port) {
      Request accepted = Request.get(URI.create("http://127.0.0.1:" + port + "/accepted"));
      Request refused = Request.get(URI.create("http://127.0.0.1:" + port + "/refused"));
      try (HttpTransport transport = new HttpTransport()) {
        CompletableFuture<Boolean> reading = new CompletableFuture<>();
        transport.call(
            accepted,
            PATIENT,
            new Heard() {
              @Override
              public void onReply(Reply reply) {
                reading.complete(true);
                super.onReply(reply);
              }
            });
        reading.join();
        for (Request request : List.of(refused, accepted)) {
          for (Framing framing : Framing.values()) {
            Heard heard = new Heard();
            transport.open(request, framing, heard);
            Heard.until(() -> !heard.soFar().isEmpty());
          }
        }
        Heard heard = new Heard();
        transport.call(refused, PATIENT, heard);
        heard.all();
      }
    }
  }
}
