package io.o2lake.scheduler.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.NoticeTemplate;
import io.o2lake.scheduler.run.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** A notice as a webhook and as Alertmanager take it. */
final class Requests {
    static final String ID_HEADER = "Idempotency-Key";

    private static final JsonMapper JSON = new JsonMapper();
    private static final String ALERTS_PATH = "/api/v2/alerts";

    /** Several refreshes, so that a restart of the scheduler resolves nothing. */
    private static final Duration VALIDITY = Duration.ofMinutes(15);

    private Requests() {}

    static Request to(Destination.Webhook webhook, Placeholders values, Optional<NoticeTemplate> template) {
        Request.Builder request = request(
                webhook.url(),
                Maps.transformValues(webhook.headers(), value -> values.fill(value, Placeholders.Syntax.HEADER)));
        String type = requireNonNullElse(request.build().header("Content-Type"), "application/json");
        String body = template.map(own -> values.fill(own.body(), Placeholders.Syntax.of(type)))
                .orElseGet(() -> values.toJson().toString());
        return request.header(ID_HEADER, values.id())
                .method(
                        webhook.method(),
                        webhook.method().equals("GET")
                                ? null
                                : RequestBody.create(body.getBytes(UTF_8), MediaType.parse(type)))
                .build();
    }

    static Request to(Destination.Alertmanager alertmanager, Notice notice, String externalUrl, Instant now) {
        ArrayNode alerts = JSON.createArrayNode();
        for (Instance instance : notice.instances()) {
            Map<String, String> labels = legal(instance.finding().labels());
            labels.put("alertname", notice.ruleName());
            if (instance.finding().reason() != Instance.Reason.THRESHOLD) {
                labels.put("o2_state", instance.state());
            }
            ObjectNode alert = alerts.addObject()
                    .put("startsAt", Comparators.min(instance.since(), now).toString())
                    .put("endsAt", (notice.status() == Notice.Status.RESOLVED ? now : now.plus(VALIDITY)).toString());
            alert.set("labels", JSON.valueToTree(labels));
            alert.set("annotations", JSON.valueToTree(legal(instance.finding().annotations())));
            if (!externalUrl.isEmpty()) {
                alert.put("generatorURL", Placeholders.link(externalUrl, notice));
            }
        }
        HttpUrl url = alertmanager.url();
        return request(
                        url.encodedPath().endsWith(ALERTS_PATH)
                                ? url
                                : url.newBuilder()
                                        .encodedPath(
                                                CharMatcher.is('/').trimTrailingFrom(url.encodedPath()) + ALERTS_PATH)
                                        .build(),
                        alertmanager.headers())
                .post(RequestBody.create(alerts.toString().getBytes(UTF_8), MediaType.get("application/json")))
                .build();
    }

    /** Before 0.27, and in its classic mode, Alertmanager refuses an alert for any other name. */
    private static Map<String, String> legal(Map<String, String> pairs) {
        Map<String, String> legal = new TreeMap<>();
        pairs.forEach((name, value) -> {
            String spelled = name.replaceAll("\\W|^(?=\\d)|^$", "_");
            while (!spelled.equals(name) && (pairs.containsKey(spelled) || legal.containsKey(spelled))) {
                spelled += "_";
            }
            legal.put(spelled, value);
        });
        return legal;
    }

    private static Request.Builder request(HttpUrl url, Map<String, String> headers) {
        Request.Builder request = new Request.Builder().url(url).header("User-Agent", "o2");
        if (!url.username().isEmpty()) {
            request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
        }
        headers.forEach(request::header);
        return request;
    }
}
