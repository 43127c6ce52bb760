package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.TestingWebhook;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An organization's rules, as one user. JSON is written with backticks here, since SQL has the other quotes. */
record RulesApi(ServerProcess server, String org, Tenants.Login login) {
    private static final ObjectMapper JSON = new ObjectMapper();

    RulesApi(ServerProcess server, String org) throws IOException {
        this(server, org, new Tenants.Login(server.user(), server.password()));
    }

    /** {@code path} is below the organization, unless it starts with a slash. */
    HttpResponse<String> offer(String method, String path, String json) throws IOException, InterruptedException {
        return server.send(
                login.sign(server.anonymousRequest(path.startsWith("/") ? path : "/api/%s/%s".formatted(org, path)))
                        .method(method, HttpRequest.BodyPublishers.ofString(json.replace('`', '"'))));
    }

    JsonNode call(String method, String path, String json) throws IOException, InterruptedException {
        HttpResponse<String> reply = offer(method, path, json);
        ServerProcess.succeed(reply);
        return JSON.readTree(reply.body());
    }

    String create(String json) throws IOException, InterruptedException {
        return call("POST", "rules", json).get("id").asText();
    }

    JsonNode rule(String id) throws IOException, InterruptedException {
        return call("GET", "rules/" + id, "");
    }

    void awaitState(String id, String state) throws Exception {
        Eventually.succeeds(() -> {
            JsonNode rule = rule(id);
            assertThat(rule.get("state").asText()).as("%s", rule).isEqualTo(state);
        });
    }

    Instant doneThrough(String id) throws IOException, InterruptedException {
        return Instant.parse(rule(id).get("done_through").asText());
    }

    void awaitThrough(String id, Instant time) throws Exception {
        try {
            Await.until("the rule has run for " + time, () -> !doneThrough(id).isBefore(time));
        } catch (AssertionError e) {
            throw new AssertionError("The rule is behind: " + rule(id), e);
        }
    }

    void deleteAll() throws IOException, InterruptedException {
        for (JsonNode rule : call("GET", "rules", "").get("list")) {
            call("DELETE", "rules/" + rule.get("id").asText(), "");
        }
    }

    /** The bodies that a webhook has taken. */
    static List<JsonNode> notices(TestingWebhook hook) throws IOException {
        List<JsonNode> notices = new ArrayList<>();
        for (TestingWebhook.Call call : hook.calls()) {
            if (call.status() == 200) {
                notices.add(JSON.readTree(call.body()));
            }
        }
        return notices;
    }
}
