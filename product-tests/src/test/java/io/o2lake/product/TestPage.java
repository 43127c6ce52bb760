package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import io.o2lake.testing.DuckDb;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Uses the page in a browser, on the data of {@code ./o2 demo}, and compares what it shows with what JDBC says. */
@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestPage {
    private static final String TOTAL = ".histogram strong";
    private static final String MESSAGES = ".rows .message";
    private static final String SEARCH = "textarea";

    private ServerProcess server;
    private Tenants tenants;
    private Tenants.Login editor;
    private Path downloads;
    private Browser browser;

    @BeforeAll
    void start(ServerProcess shared, @TempDir Path folder) throws Exception {
        server = shared;
        downloads = folder;
        browser = new Browser(server, folder);
        tenants = Tenants.on(server);
        assertThat(server.run("demo", "--org=shop", "--minutes=20").succeeded()).contains(server.url());
        editor = tenants.addUser("shop", "shopkeeper", "editor", "*");
    }

    @AfterAll
    void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void theConsoleIsClean() {
        assertThat(browser.console()).isEmpty();
    }

    private void open(String view) throws Exception {
        browser.signIn(editor.user(), editor.secret(), view);
    }

    private void ingest(String stream, Object records) throws Exception {
        ServerProcess.succeed(
                server.call("POST", "/api/shop/" + stream + "/_json", SearchApi.JSON.writeValueAsString(records)));
    }

    private String rows(String where) throws Exception {
        long count = (long) server.column("SELECT count(*) FROM shop.demo_app WHERE " + where)
                .getFirst();
        assertThat(count).isGreaterThan(1);
        return String.format(Locale.ROOT, "%,d rows", count);
    }

    @Test
    void testSignInAndOut() throws Exception {
        Tenants.Login user = tenants.addUser("shop", "visitor", "viewer", "demo_access");
        browser.signIn(user.user(), "not the password", "streams");
        browser.expect("[role=alert]", "Authentication failed: the user, password or token is wrong");
        browser.type("[name=password]", user.secret() + Keys.ENTER);
        browser.expect("tbody a", "demo_access");
        assertThat(browser.texts("select[aria-label=Organization]")).isEmpty();
        assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");

        tenants.call(
                user,
                "PUT",
                "/api/shop/users/visitor",
                "{'old_password':'%s','new_password':'another one'}".formatted(user.secret()));
        browser.press("Refresh");
        browser.expect("h1", "Sign in to o2");
        browser.signIn(user.user(), "another one", "streams");
        browser.expect("tbody a", "demo_access");

        int cookies = browser.driver.manage().getCookies().size();
        browser.press("Sign out");
        browser.eventually(
                () -> assertThat(browser.driver.manage().getCookies()).hasSize(cookies - 1));
        browser.open("streams");
        browser.expect("h1", "Sign in to o2");
        assertThat(browser.console()).isNotEmpty().allMatch(message -> message.contains("status of 401"));
    }

    @Test
    void testAPageOnAnotherPortCannotUseTheSession() throws Exception {
        open("streams");
        browser.expect(".user", editor.user());
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        CompletableFuture<String> cookies = new CompletableFuture<>();
        other.createContext("/", exchange -> {
            cookies.complete(exchange.getRequestHeaders().getFirst("Cookie"));
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.close();
        });
        other.start();
        try {
            browser.driver.get("http://127.0.0.1:" + other.getAddress().getPort());
            assertThat(browser.driver.executeScript("""
                            const post = more => fetch(arguments[0], { method: 'POST', credentials: 'include', body: '{"n":1}', ...more });
                            return Promise.allSettled([post({ mode: 'no-cors' }), post({ headers: { 'O2-Session-Key': 'k'.repeat(32) } })])
                                .then(outcomes => outcomes.map(outcome => outcome.status))""", server.url() + "/api/shop/forged/_json"))
                    .isEqualTo(List.of("fulfilled", "rejected"));
        } finally {
            other.stop(0);
        }
        assertThat(cookies.join()).contains("o2_session_");
        assertThat(server.send(server.anonymousRequest("/api/shop/streams").header("Cookie", cookies.join()))
                        .statusCode())
                .isEqualTo(401);
        assertThat(server.column("SHOW TABLES FROM shop")).doesNotContain("forged");
        assertThat(browser.console()).anyMatch(message -> message.contains("CORS"));
    }

    @Test
    void testTheEmptyViewsShowCallsThatFillThem() throws Exception {
        tenants.call(tenants.login(Who.ROOT), "POST", "/api/organizations", "{'identifier':'unused'}");
        browser.signIn(server.user(), server.password(), "logs?org=shop");
        browser.click("select[aria-label=Organization] option[value=unused]");
        for (List<String> view :
                List.of(List.of("Logs", MESSAGES), List.of("Traces", "tbody a"), List.of("Metrics", ".names a"))) {
            browser.press(view.getFirst());
            browser.expect("h1", "No %s yet".formatted(view.getFirst().toLowerCase(Locale.ROOT)));
            List<String> words =
                    Splitter.on('\'').splitToList(browser.texts("pre").getFirst());
            assertThat(words.subList(0, 2)).containsExactly("curl -u ", server.user());
            ServerProcess.succeed(
                    server.send(server.request(URI.create(words.get(3)).getPath())
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(words.get(7)))));
            browser.press("Look again");
            browser.eventually(() -> assertThat(browser.texts(view.getLast()))
                    .singleElement()
                    .asString()
                    .endsWith("hello"));
        }
    }

    @Test
    void testSearchFilterZoomAndGoBack() throws Exception {
        open("logs?stream=demo_app&range=30m");
        browser.expect(TOTAL, rows("true"));
        browser.type(SEARCH, "CART" + Keys.ENTER);
        String found = "match_all('cart')";
        browser.expect(TOTAL, rows(found));
        browser.eventually(
                () -> assertThat(browser.texts(".message mark")).hasSize(200).containsOnly("cart"));

        browser.press("service");
        browser.press("frontend");
        String filtered = found + " AND service = 'frontend'";
        browser.expect(TOTAL, rows(filtered));
        browser.expect(".chip span", "service = frontend");

        new Actions(browser.driver)
                .moveToElement(browser.element(".u-over"))
                .clickAndHold()
                .moveByOffset(200, 0)
                .release()
                .moveToLocation(1, 1)
                .perform();
        browser.eventually(() -> assertThat(browser.parameter("from")).isNotNull());
        String zoomed = rows("%s AND _timestamp >= from_unix_micros(%s) AND _timestamp < from_unix_micros(%s)"
                .formatted(filtered, browser.parameter("from"), browser.parameter("to")));
        assertThat(zoomed).isNotEqualTo(rows(filtered));
        browser.expect(TOTAL, zoomed);

        browser.driver.navigate().back();
        browser.expect(TOTAL, rows(filtered));
        browser.driver.navigate().back();
        browser.driver.navigate().back();
        browser.expect(TOTAL, rows("true"));
        assertThat(browser.element(SEARCH).getDomProperty("value")).isEmpty();
        for (int step = 0; step < 3; step++) {
            browser.driver.navigate().forward();
        }
        browser.driver.navigate().refresh();
        browser.expect(TOTAL, zoomed);
    }

    @Test
    void testSql() throws Exception {
        open("logs?stream=demo_app&mode=sql");
        browser.type(SEARCH, "took_ms > 50 -- slow" + Keys.ENTER);
        browser.expect(TOTAL, rows("took_ms > 50"));
        String levels = "SELECT DISTINCT level FROM %s ORDER BY 1";
        browser.type(SEARCH, levels.formatted("demo_app") + Keys.ENTER);
        browser.expect("td", server.column(levels.formatted("shop.demo_app")).toArray(String[]::new));
        browser.type(SEARCH, "nonsense = 1" + Keys.ENTER);
        browser.expect("[role=alert] span", "Column 'nonsense' cannot be resolved");
    }

    @Test
    void testPagesContextAndKeys() throws Exception {
        long time = 1_767_225_600_000_123L;
        ingest(
                "paged",
                IntStream.range(0, 230)
                        .mapToObj(n -> Map.of("_timestamp", time, "message", "m" + n, "hostname", "h" + n % 2))
                        .toList());
        open("logs?stream=paged&from=%s&to=%s".formatted(time, time + 1));
        browser.press("Older rows");
        browser.expect(
                MESSAGES, IntStream.range(0, 230).mapToObj(n -> "m" + (229 - n)).toArray(String[]::new));
        assertThat(browser.texts("time")).containsOnly("2026-01-01 05:30:00.000");

        browser.keys("u", "jjjk", Keys.ENTER);
        browser.expect("dd .faint", "2026-01-01 00:00:00.000123");
        browser.keys(Keys.TAB, Keys.ENTER);
        browser.expect("dialog [aria-current=true] .message", "m228");
        assertThat(browser.texts("dialog .message")).startsWith("m228", "m226", "m224");
        browser.keys(Keys.ESCAPE);
        browser.eventually(() -> assertThat(browser.parameter("around")).isNull());

        String light = browser.element("body").getCssValue("background-color");
        browser.keys("d", "/", "m7", Keys.ENTER);
        browser.expect(MESSAGES, "m7");
        assertThat(browser.element("body").getCssValue("background-color")).isNotEqualTo(light);
    }

    @Test
    void testLiveTail() throws Exception {
        ingest("watched", Map.of("message", "disk was full"));
        open("logs?stream=watched&q=disk");
        browser.press("Live tail");
        browser.expect(".live", "Live");
        ingest("watched", List.of(Map.of("message", "disk is full"), Map.of("message", "all is well")));
        browser.expect(MESSAGES, "disk is full");
    }

    @Test
    void testHostileTextStaysText() throws Exception {
        List<String> texts = List.of(
                "<img src=x onerror=alert(1)><script>alert(2)</script>",
                "=HYPERLINK(\"http://example.com\",\"x\")",
                " @SUM(1)",
                "a;+1\r\n-2",
                "\\' OR '1'='1' -- ?",
                "${1}&q=#%41=连接\n\ndata: [[DONE]]");
        ingest(
                "hostile",
                texts.reversed().stream()
                        .map(text -> Map.of("message", text, "constructor", 9007199254740993L, "__proto__", -1.5))
                        .toList());
        open("logs?stream=hostile&column=tostring");
        browser.expect(MESSAGES, texts.toArray(String[]::new));
        assertThat(browser.texts("main img, main script")).isEmpty();

        browser.press("↓ JSON");
        JsonNode saved = SearchApi.parse(downloaded("hostile.json"));
        assertThat(saved.findValuesAsText("message")).isEqualTo(texts);
        assertThat(saved.findValuesAsText("constructor")).containsOnly("9007199254740993");
        browser.press("↓ CSV");
        downloaded("hostile.csv");
        String table =
                " FROM read_csv('%s', all_varchar = true, delim = ',')".formatted(downloads.resolve("hostile.csv"));
        assertThat(DuckDb.query("SELECT message" + table))
                .containsExactly(
                        texts.get(0), "'" + texts.get(1), "' @SUM(1)", "a;'+1\r\n'-2", texts.get(4), texts.get(5));
        assertThat(DuckDb.query("SELECT constructor || ' ' || __proto__" + table))
                .containsOnly("9007199254740993 -1.5");

        for (int row = 0; row < texts.size(); row++) {
            browser.click(".rows li:nth-child(%s) .line".formatted(row + 1));
            browser.click("//div[dt='message']//a[.='Only these']");
            browser.expect(MESSAGES, texts.get(row));
            browser.driver.navigate().back();
            browser.expect(MESSAGES, texts.toArray(String[]::new));
        }
        browser.press("constructor");
        browser.press("9007199254740993");
        browser.expect(".chip span", "constructor = 9007199254740993");
        browser.type(SEARCH, "<script>alert(2)" + Keys.ENTER);
        browser.expect("mark", "<script>alert(2)");
    }

    private String downloaded(String name) throws Exception {
        browser.eventually(() -> assertThat(downloads.resolve(name)).isNotEmptyFile());
        return Files.readString(downloads.resolve(name));
    }

    @Test
    void testFromAnIdToItsTraceAndBackToLogs() throws Exception {
        List<Object> span = server.query(
                        "SELECT trace_id, span_id, operation_name FROM shop_traces.demo WHERE service_name = 'shipping' LIMIT 1")
                .getFirst();
        open("logs?stream=demo_access");
        browser.type(SEARCH, span.getFirst().toString().toUpperCase(Locale.ROOT) + Keys.ENTER);
        // The access log has it in a column that is neither trace_id nor text to search.
        browser.expect(".found h2", "demo", "demo_access", "demo_app");

        browser.press("Open trace");
        browser.expect(
                ".waterfall a",
                "frontend POST /checkout",
                "checkout PlaceOrder",
                "cart GetCart",
                "cart HGETALL",
                "catalog GetProducts",
                "catalog SELECT products",
                "payments Charge",
                "payments INSERT payments",
                "shipping BookParcel");
        browser.press("shipping BookParcel");
        browser.press("Logs of the span");
        browser.expect(MESSAGES, "Parcel booked");
        browser.click(".line");
        browser.press("Open trace");
        browser.expect(".waterfall [aria-current=true] a", "shipping BookParcel");
        assertThat(browser.parameter("span")).isEqualTo(span.get(1));
    }

    @Test
    void testAnIdIsFoundAmongAThousandColumnsOfAnyType() throws Exception {
        Map<String, Object> wide = new LinkedHashMap<>(Map.of("order_number", 9007199254740995L));
        IntStream.range(0, 990).forEach(column -> wide.put("c" + column, "x"));
        ingest("wide", List.of(wide, Map.of("order_number", 9007199254740996L)));
        ingest("paths", Map.of("path", "/orders/9007199254740995/items"));
        open("find?q=9007199254740995");
        browser.expect(".found h2", "wide");
        browser.click("[type=checkbox]");
        browser.expect(".found h2", "paths", "wide");
        browser.click("[aria-label=wide] a.button");
        browser.expect(TOTAL, "1 row");
        ServerProcess.succeed(server.call("DELETE", "/api/shop/streams/wide", ""));
    }

    @Test
    void testTheMapLeadsToTraces() throws Exception {
        open("traces?stream=demo&tab=map");
        browser.eventually(() -> assertThat(browser.texts(".map .title"))
                .containsExactlyInAnyOrder(
                        "frontend", "checkout", "cart", "catalog", "payments", "shipping", "postgresql", "redis"));
        assertThat(browser.texts(".map .failed .title"))
                .containsExactlyInAnyOrder("checkout", "payments", "postgresql");
        browser.click("//*[@class='title'][.='payments']");
        browser.click("[type=checkbox]");
        browser.expect(
                ".slim .end",
                server.column("SELECT count(DISTINCT trace_id) FROM shop_traces.demo WHERE span_status = 'ERROR'")
                                .getFirst()
                        + " traces");
        browser.click("tbody a");
        browser.expect(".bar > .bad", "4 errors");
    }

    @Test
    void testAWaterfallKeepsNanosecondsAndStraySpans() throws Exception {
        String trace = "ab".repeat(16);
        Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusNanos(1);
        SentSpan.send(
                server,
                "shop",
                "stray",
                new SentSpan(trace, 1, 9, "<b>", "orphan", 1, start, 2, ""),
                new SentSpan(trace, 2, 3, "s", "hen", 1, start.plusNanos(10), 2, ""),
                new SentSpan(trace, 3, 2, "s", "egg", 1, start.plusNanos(20), 2, ""));
        open("traces?stream=stray&span=%s&trace=%s".formatted(SentSpan.hex(1), trace));
        browser.expect(".waterfall a", "<b> orphan", "s hen", "s egg");
        assertThat(browser.texts(".bar > .faint").getFirst()).contains("2.02 µs");
        assertThat(browser.texts("dd .value")).contains(start.getEpochSecond() + "000000001");
        ServerProcess.succeed(server.call("DELETE", "/api/shop/streams/stray?type=traces", ""));
    }

    @Test
    void testChartAMetric() throws Exception {
        open("metrics");
        browser.press("demo_pool_connections");
        browser.eventually(() -> assertThat(browser.texts("td button"))
                .singleElement()
                .asString()
                .startsWith("demo_pool_connections{"));
        browser.type(SEARCH, "max by (state) (max_over_time(demo_pool_connections[1h])) or vector(1/3)" + Keys.ENTER);
        browser.eventually(() -> assertThat(browser.texts("td"))
                .containsExactlyInAnyOrder("{state=\"busy\"}", "20", "{}", "0.3333333333333333"));
        assertThat((long) browser.driver.executeScript("""
                const canvas = document.querySelector('canvas');
                const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
                return pixels.filter((red, at) => at % 4 === 0 && pixels[at + 2] - red > 100).length"""))
                .as("pixels in the first series' blue")
                .isGreaterThan(200);
    }

    @Test
    void testStreams() throws Exception {
        open("streams");
        browser.press("demo_app");
        browser.eventually(() ->
                assertThat(browser.texts(".figures dd")).startsWith(rows("true").replace(" rows", "")));
        assertThat(browser.texts(".figures dd").get(3)).matches("[1-9]\\d*\\.\\d×");
        browser.click("[aria-label='Index of user_id']");
        browser.eventually(() ->
                assertThat(browser.texts(".record dd")).contains("operation_name, service_name, trace_id, user_id"));
        browser.type("[type=number]", "30" + Keys.ENTER);
        browser.driver.switchTo().alert().accept();
        browser.eventually(() -> assertThat(tenants.call(editor, "GET", "/api/shop/streams/demo_app/schema", "")
                        .at("/settings/data_retention")
                        .asInt())
                .isEqualTo(30));
    }

    @Test
    void testAlerts() throws Exception {
        String firing = addRule(
                "{'alert':'Errors','sql':'SELECT * FROM demo_app WHERE took_ms >= 2000','group_by':['service'],'period':'1h','interval':'1s'}");
        String failing = addRule("{'alert':'Broken','sql':'SELECT nonsense FROM demo_app','interval':'1s'}");
        try {
            open("alerts");
            browser.eventually(() -> {
                browser.press("Refresh");
                assertThat(browser.texts("tbody .state")).containsExactly("error", "firing");
            });
            assertThat(browser.texts("td .bad")).singleElement().asString().contains("nonsense");
            browser.press("Errors");
            browser.eventually(() -> assertThat(browser.texts("td div"))
                    .containsExactlyInAnyOrder("service checkout", "service frontend", "service payments"));
            browser.press("Disable");
            browser.expect(".state", "disabled");
            browser.press("Enable");
            browser.expect(".end button", "Disable");
            browser.eventually(() -> assertThat(tenants.call(editor, "GET", firing, "")
                            .path("enabled")
                            .asBoolean())
                    .isTrue());
        } finally {
            tenants.call(editor, "DELETE", firing, "");
            tenants.call(editor, "DELETE", failing, "");
        }
    }

    /** Returns its path. */
    private String addRule(String json) throws Exception {
        return "/api/shop/rules/"
                + tenants.call(editor, "POST", "/api/shop/rules", json)
                        .path("id")
                        .asText();
    }
}
