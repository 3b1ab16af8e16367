package io.linekeeper.local.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.cli.DemoFiles;
import io.linekeeper.local.cli.Linekeeper;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser, on the demo's configuration. The job has a process of its own. */
class BoardIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String GOOD_PRICES = ".cell:not(.none):not(.grey)";
  private static final ConditionFactory SOON =
      await().pollInSameThread().atMost(Duration.ofMinutes(2));

  @TempDir private Path folder;

  @Test
  void thePageVouchesForAPriceOnlyWhileItsTopicCanBeTrusted() throws Exception {
    SimulatorOptions slate = SimulatorOptions.demo(1).withTeamNames(MARKUP, "Owls");
    try (Browser browser = new Browser(folder.resolve("browser"));
        SimulatorServer providers = SimulatorServer.start(slate, ServerOptions.loopback());
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
      Path file = DemoFiles.write(folder, providers, broker);
      try (Board board = Board.start(ConfigFile.load(file), 0)) {
        browser.open(board.url().resolve("/?feed=nba-odds"), Browser.Width.DESKTOP);
        sees(browser, "#problem", "does not exist");
        Process job = startJob(file);
        try {
          SOON.until(() -> !browser.texts(GOOD_PRICES).isEmpty());
          seesAPriceMove(browser, providers);
          seesMarkupAsText(browser);
          seesAGap(browser, providers);
          providers.provider("sharpapi").inject(TransportFault.GARBAGE_FRAME);
          sees(browser, "#rejects li", "nba-odds");
          SOON.until(() -> !browser.texts(GOOD_PRICES).isEmpty());
        } finally {
          job.destroyForcibly().waitFor();
        }
        seesOnlyGreyPrices(browser, "expired");
        assertThat(browser.errors()).isEmpty();
      }
      seesOnlyGreyPrices(browser, "The board does not answer");
    }
  }

  private static void seesAPriceMove(Browser browser, SimulatorServer providers) {
    List<String> still = browser.texts(".cell");
    assertThat(browser.texts(".cell[data-move]")).isEmpty();

    providers.move(20);

    SOON.until(() -> browser.run("return document.getAnimations().length > 0").equals(true));
    assertThat(browser.texts(".cell[data-move]")).isNotEmpty();
    assertThat(browser.texts(".cell")).isNotEqualTo(still);
    SOON.until(() -> !browser.texts(".cell.grey[data-flaw=off]").isEmpty());
  }

  private static void seesMarkupAsText(Browser browser) {
    browser.element("#search").sendKeys("<img");
    SOON.untilAsserted(
        () -> assertThat(browser.texts(".game .title")).containsExactly("Owls at " + MARKUP));
    sees(browser, "#plays li", MARKUP);
    assertThat(browser.texts("main img")).isEmpty();
  }

  private static void seesAGap(Browser browser, SimulatorServer providers) {
    browser.element("#tabs button:last-child").click();
    sees(browser, "#tabs [aria-pressed=true]", "nba-lines");
    sees(browser, ".game .title", "Owls at " + MARKUP);
    SOON.until(() -> !browser.texts(GOOD_PRICES).isEmpty());

    providers.provider("unabated").inject(UnabatedFault.GAP);

    seesOnlyGreyPrices(browser, "syncing");
    sees(browser, "#repairs li", "nba-lines.lines");
    SOON.until(() -> !browser.texts(GOOD_PRICES).isEmpty());
  }

  private static void seesOnlyGreyPrices(Browser browser, String why) {
    SOON.untilAsserted(
        () -> {
          assertThat(browser.texts("#trust")).singleElement().asString().contains(why);
          assertThat(browser.texts(GOOD_PRICES)).isEmpty();
          assertThat(browser.texts(".cell.grey")).isNotEmpty();
        });
  }

  private static void sees(Browser browser, String selector, String text) {
    SOON.untilAsserted(() -> assertThat(browser.texts(selector)).anyMatch(t -> t.contains(text)));
  }

  private Process startJob(Path file) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Linekeeper.class.getName(),
            "run",
            file.toString(),
            "--data-dir=" + folder.resolve("data"),
            "--ui-port=0")
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }
}
