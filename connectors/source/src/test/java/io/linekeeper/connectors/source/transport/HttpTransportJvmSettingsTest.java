package io.linekeeper.connectors.source.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Framing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class HttpTransportJvmSettingsTest extends TransportFixture {
  private static final String PASSWORD = "changeit";
  private static Path store;
  private static ServerSocketFactory tls;

  private final Properties saved = (Properties) System.getProperties().clone();

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    store = folder.resolve("loopback.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=loopback",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    tls = context.getServerSocketFactory();
  }

  @AfterEach
  void restoreProperties() {
    System.setProperties(saved);
  }

  @Test
  void aCertificateCountsOnlyIfTheTrustStoreHasIt() throws IOException {
    ScriptedServer server = serve(tls, peer -> peer.accept().send("{}"));
    assertThat(call(server.request("https")).all())
        .singleElement()
        .asString()
        .startsWith("failure TLS failed");
    assertThat(server.requests).isEmpty();

    trustTheCertificate();

    assertThat(open(server.request("https"), Framing.SSE).all()).startsWith("open", "{}");
    assertThat(open(server.request("wss"), Framing.WEBSOCKET).all()).startsWith("open", "{}");
  }

  @Test
  void plainRequestsGoToTheProxy() throws IOException {
    ScriptedServer origin = serve(peer -> peer.respond(200).write("direct"));
    ScriptedServer proxy = serve(peer -> peer.respond(200).write("proxied"));
    useProxy("http", proxy);

    assertThat(call(origin.request("http")).all()).containsExactly("reply 200 proxied");
    assertThat(proxy.requests.get(0)).startsWith("GET " + origin.request("http").uri());
  }

  @Test
  void tlsIsTunnelledThroughTheProxyWhichSeesNoSecret() throws IOException {
    ScriptedServer origin = serve(tls, peer -> peer.accept().send("{}"));
    ScriptedServer proxy =
        serve(
            peer -> {
              try (Socket far = new Socket(InetAddress.getLoopbackAddress(), origin.port())) {
                peer.respond(200);
                new Thread(new FutureTask<>(() -> peer.in.transferTo(far.getOutputStream())))
                    .start();
                far.getInputStream().transferTo(peer.socket.getOutputStream());
              }
            });
    useProxy("https", proxy);
    trustTheCertificate();

    for (Framing framing : Framing.values()) {
      assertThat(open(origin.request("wss").header("X-Api-Key", "s3cret"), framing).all())
          .startsWith("open", "{}");
    }
    assertThat(proxy.requests)
        .hasSize(Framing.values().length)
        .allMatch(head -> head.startsWith("CONNECT 127.0.0.1:") && !head.contains("s3cret"));
  }

  @Test
  void aProxysRefusalIsNamed() throws IOException {
    useProxy("https", serve(peer -> peer.respond(403)));

    assertThat(call(serve(tls, peer -> {}).request("https")).all())
        .singleElement()
        .asString()
        .contains("the proxy refused", "403");
  }

  private void trustTheCertificate() {
    restartWith(
        Map.of(
            "javax.net.ssl.trustStore",
            store.toString(),
            "javax.net.ssl.trustStorePassword",
            PASSWORD));
  }

  /** By default the JVM never takes a proxy to loopback. */
  private void useProxy(String scheme, ScriptedServer proxy) {
    restartWith(
        Map.of(
            scheme + ".proxyHost",
            "127.0.0.1",
            scheme + ".proxyPort",
            Integer.toString(proxy.port()),
            "http.nonProxyHosts",
            ""));
  }

  private void restartWith(Map<String, String> properties) {
    properties.forEach(System::setProperty);
    transport.close();
    transport = new HttpTransport();
  }
}
