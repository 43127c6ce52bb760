package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Two organizations on a server, with credentials for each {@link Who}. */
final class Tenants {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<ServerProcess, Tenants> MADE = new HashMap<>();

    record Login(String user, String secret) {
        String base64() {
            return Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8));
        }

        HttpRequest.Builder sign(HttpRequest.Builder request) {
            return user.isEmpty() ? request : request.setHeader("Authorization", "Basic " + base64());
        }
    }

    private final ServerProcess server;
    private final Map<Who, Login> logins = new EnumMap<>(Who.class);

    static synchronized Tenants on(ServerProcess server) throws Exception {
        if (!MADE.containsKey(server)) {
            MADE.put(server, new Tenants(server));
        }
        return MADE.get(server);
    }

    private Tenants(ServerProcess server) throws Exception {
        this.server = server;
        logins.put(Who.ROOT, new Login(server.user(), server.password()));
        logins.put(Who.OTHER_ADMIN, addUser("globex", Who.OTHER_ADMIN.label(), "admin", "*"));
        logins.put(Who.OTHER_TOKEN, addToken("globex", Who.OTHER_TOKEN.label()));
        for (Who who : List.of(Who.INGEST_ONLY, Who.VIEWER, Who.EDITOR, Who.ADMIN)) {
            logins.put(who, addUser("acme", who.label(), who.label(), "*"));
        }
        logins.put(Who.LIMITED, addUser("acme", Who.LIMITED.label(), "editor", "app*"));
        logins.put(Who.INGEST_TOKEN, addToken("acme", Who.INGEST_TOKEN.label()));
        logins.put(
                Who.SERVICE_ACCOUNT,
                new Login(
                        "robot",
                        call(
                                        login(Who.ADMIN),
                                        "POST",
                                        "/api/acme/service_accounts",
                                        "{'email':'robot','role':'viewer'}")
                                .get("token")
                                .asText()));
        logins.put(
                Who.PASSCODE,
                new Login(
                        "owner",
                        call(addUser("acme", "owner", "admin", "*"), "PUT", "/api/acme/passcode", "")
                                .at("/data/passcode")
                                .asText()));

        logins.put(Who.REVOKED_TOKEN, addToken("acme", "revoked"));
        call(login(Who.REVOKED_TOKEN), "POST", "/api/acme/app/_json", "{'n':1}");
        call(login(Who.ADMIN), "DELETE", "/api/acme/ingestion-tokens/revoked", "");
        logins.put(Who.NOBODY, new Login("", ""));
        logins.put(
                Who.WRONG_PASSWORD,
                new Login(Who.ADMIN.label(), login(Who.EDITOR).secret()));
        logins.put(Who.WRONG_TOKEN, new Login(Who.ADMIN.label(), "o2sa_" + "5".repeat(48)));
    }

    Login addUser(String org, String name, String role, String streams) throws Exception {
        Login login = new Login(name, "pä:ss " + UUID.randomUUID());
        call(
                login(Who.ROOT),
                "POST",
                "/api/" + org + "/users",
                "{'email':'%s','password':'%s','role':'%s','streams':'%s'}"
                        .formatted(name, login.secret(), role, streams));
        return login;
    }

    Login addToken(String org, String name) throws Exception {
        return new Login(
                org,
                call(login(Who.ROOT), "POST", "/api/" + org + "/ingestion-tokens", "{'name':'%s'}".formatted(name))
                        .get("token")
                        .asText());
    }

    /** JSON is written with single quotes here. */
    JsonNode call(Login login, String method, String path, String json) throws Exception {
        HttpResponse<String> response = server.send(login.sign(server.anonymousRequest(path))
                .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
        ServerProcess.succeed(response);
        return JSON.readTree(response.body());
    }

    Login login(Who who) {
        return logins.get(who);
    }

    /** Each as it is, and as it is sent. */
    void assertNoSecretIn(String text) {
        for (Login login : logins.values()) {
            if (!login.secret().isEmpty()) {
                assertThat(text).doesNotContain(login.secret().substring(7), login.base64());
            }
        }
    }
}
