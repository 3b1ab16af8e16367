package io.linekeeper.local.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium from the PATH. It downloads nothing and reaches only loopback. */
final class Browser implements AutoCloseable {
  enum Width {
    DESKTOP(1440, 900),
    PHONE(390, 844);

    private final int widthPx;
    private final int heightPx;

    Width(int widthPx, int heightPx) {
      this.widthPx = widthPx;
      this.heightPx = heightPx;
    }
  }

  /** For each match, whether its text is on top just inside the four corners of each line. */
  private static final String CORNERS =
      """
      const matches = [...document.querySelectorAll(arguments[0])];
      const corners = (match) => {
        const range = document.createRange();
        range.selectNodeContents(match);
        return [...range.getClientRects()].filter((box) => box.width > 2).map((box) =>
          [box.top + 3, box.bottom - 3].map((y) =>
            [box.left + 1, box.right - 1].map((x) => match.contains(document.elementFromPoint(x, y))))).flat();
      };
      """;

  private static final int MAX_TABS = 150;

  private final ChromeDriver driver;
  private Width width = Width.DESKTOP;

  /** Skips the test where there is no browser. */
  Browser(Path profile) {
    Optional<File> binary = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = onPath("chromedriver");
    assumeTrue(
        binary.isPresent() && chromedriver.isPresent(),
        "The board's page is not tested: chromium and chromedriver must be on the PATH.");
    ChromeOptions options = new ChromeOptions().setBinary(binary.get());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--disable-smooth-scrolling",
        "--user-data-dir=" + profile);
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.get()).build(),
            options);
  }

  void open(URI page, Width size) {
    width = size;
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width",
            size.widthPx,
            "height",
            size.heightPx,
            "deviceScaleFactor",
            1,
            "mobile",
            size == Width.PHONE));
    driver.get(page.toString());
  }

  void reload() {
    driver.navigate().refresh();
  }

  void back() {
    driver.navigate().back();
  }

  /** The text of every match, read at one instant, since the page changes all the time. */
  List<String> texts(String selector) {
    return textsOf("matches", selector);
  }

  /** The same for those that can be read whole, as the page is scrolled now. */
  List<String> textsInSight(String selector) {
    return textsOf(
        "matches.filter((e) => corners(e).length > 0 && corners(e).flat().every(Boolean))",
        selector);
  }

  /** The same for those of which one end shows and the other does not. */
  List<String> textsCutSideways(String selector) {
    return textsOf(
        "matches.filter((e) => corners(e).some(([left, right]) => left !== right))", selector);
  }

  /** Scrolls to the first match. */
  void reveal(String selector) {
    driver.executeScript(
        "document.querySelector(arguments[0])?.scrollIntoView({block: 'center'})", selector);
  }

  /** Reaches the first match with the Tab key alone, and presses keys there. */
  void press(String selector, CharSequence... keys) {
    String tabs =
        """
        const stops = [...document.querySelectorAll("button, input, select, [tabindex]")]
          .filter((stop) => stop.checkVisibility() && (!document.querySelector(":modal") || stop.closest(":modal")));
        return stops.indexOf(document.querySelector(arguments[0])) - stops.indexOf(document.activeElement);""";
    // The count is only a shortcut past the stops between: the keys alone move the focus.
    for (int pressed = 0; !element(selector).equals(driver.switchTo().activeElement()); ) {
      int ahead = ((Number) driver.executeScript(tabs, selector)).intValue();
      int count = Math.max(1, Math.abs(ahead));
      pressed += count;
      assertThat(pressed).as("presses of Tab to reach " + selector).isLessThan(MAX_TABS);
      Actions actions = new Actions(driver);
      String many = Keys.TAB.toString().repeat(count);
      (ahead < 0
              ? actions.keyDown(Keys.SHIFT).sendKeys(many).keyUp(Keys.SHIFT)
              : actions.sendKeys(many))
          .perform();
    }
    type(keys);
  }

  /** Presses keys wherever the focus is. */
  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** A computed property of the first match. */
  String style(String selector, String property) {
    return element(selector).getCssValue(property);
  }

  /** Saves a picture, if the property {@code linekeeper.screenshots} names a folder. */
  void photograph(String name) {
    String folder = System.getProperty("linekeeper.screenshots");
    if (folder != null) {
      try {
        Files.write(
            Path.of(folder, name + "-" + width.widthPx + ".png"),
            driver.getScreenshotAs(OutputType.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  Object run(String script) {
    return driver.executeScript(script);
  }

  WebElement element(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Uncaught exceptions, failed requests and breaches of the page's security policy. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private List<String> textsOf(String matches, String selector) {
    Object texts =
        driver.executeScript(
            CORNERS + "return " + matches + ".map((e) => e.textContent)", selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .map(Path::toFile)
        .findFirst();
  }
}
