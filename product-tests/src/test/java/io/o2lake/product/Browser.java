package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import io.o2lake.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.opentest4j.TestAbortedException;

/** Debian's Chromium on a server's page. A selector is XPath if it starts with a slash, and otherwise CSS. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    interface Check {
        void run() throws Exception;
    }

    private final ServerProcess server;
    private final ChromeDriverService service;
    final RemoteWebDriver driver;
    private int loads;

    /** For a test that has more to check than the page, and so must not be skipped. */
    static boolean isInstalled() {
        try {
            chromium();
            chromedriver();
            return true;
        } catch (TestAbortedException skip) {
            System.out.println(skip.getMessage());
            return false;
        }
    }

    private static File chromium() {
        return Needs.program("chromium", Stream.of(), "Debian's chromium").toFile();
    }

    private static File chromedriver() {
        return Needs.program("chromedriver", Stream.of(), "Debian's chromium-driver")
                .toFile();
    }

    /** Downloads go into the folder. */
    Browser(ServerProcess server, Path folder) throws IOException {
        this.server = server;

        // Given both programs, Selenium has no reason to run its manager, which would download them and report its use.
        System.setProperty("SE_AVOID_STATS", "true");
        System.setProperty("SE_OFFLINE", "true");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium())
                .addArguments(
                        "--headless",
                        "--window-size=1360,900",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption(
                        "prefs",
                        Map.of(
                                "download.default_directory",
                                folder.toString(),
                                "profile.default_content_setting_values.automatic_downloads",
                                1));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setAcceptInsecureCerts(true);
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver())
                .usingAnyFreePort()
                // Not a whole number of hours from UTC.
                .withEnvironment(Map.of("TZ", "Asia/Kolkata"))
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    /** Loads the page anew, as a link from elsewhere does. */
    void open(String view) {
        driver.get("%s/?load=%s#/%s".formatted(server.url(), ++loads, view));
    }

    /** In place of whoever is signed in, who is forgotten as by a sign-out in another tab. */
    void signIn(String user, String password, String view) throws Exception {
        if (!String.valueOf(driver.getCurrentUrl()).startsWith(server.url() + "/")) {
            open("");
        }
        driver.executeScript("localStorage.clear(); dispatchEvent(new Event('storage'))");
        open(view);
        type("[name=user]", user);
        type("[name=password]", password + Keys.ENTER);
    }

    void eventually(Check check) throws Exception {
        for (Stopwatch waited = Stopwatch.createStarted(); ; Thread.sleep(50)) {
            try {
                check.run();
                return;
            } catch (AssertionError | WebDriverException | IOException e) {
                if (waited.elapsed().compareTo(PATIENCE) > 0) {
                    throw new AssertionError(
                            "%s%nat %s, which shows:%n%s"
                                    .formatted(
                                            e.getMessage(),
                                            driver.getCurrentUrl(),
                                            Ascii.truncate(texts("body").getFirst(), 1000, "…")),
                            e);
                }
            }
        }
    }

    WebElement element(String selector) {
        return driver.findElement(by(selector));
    }

    private static By by(String selector) {
        return selector.startsWith("/") ? By.xpath(selector) : By.cssSelector(selector);
    }

    /** Once the page has loaded what it shows. */
    void click(String selector) throws Exception {
        eventually(() -> {
            assertThat(texts(".busy")).as("loads under way").isEmpty();
            element(selector).click();
        });
    }

    /** The first link, button or heading of a field with that text. */
    void press(String text) throws Exception {
        click("//*[self::a or self::button or self::summary][normalize-space()='%s']".formatted(text));
    }

    /** In place of what the box holds. */
    void type(String selector, String text) throws Exception {
        eventually(() -> element(selector).clear());
        element(selector).sendKeys(text);
    }

    void keys(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Takes CSS. The texts are the elements' own, to the character. */
    List<String> texts(String selector) {
        Object texts = driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)", selector);
        return ((List<?>) texts).stream().map(String.class::cast).toList();
    }

    void expect(String selector, String... texts) throws Exception {
        eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
    }

    /** One of the view's parameters in the URL. */
    String parameter(String name) {
        return (String)
                driver.executeScript("return new URLSearchParams(location.hash.split('?')[1]).get(arguments[0])", name);
    }

    /** The warnings and errors since the last call. A violation of the Content-Security-Policy is among them. */
    List<String> console() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
