package io.o2lake.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.LocalServer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Sends the shop's telemetry by the routes that shippers use. */
record Sender(LocalServer server, HttpClient client, String org) {
    Telemetry send(Telemetry telemetry) throws IOException, InterruptedException {
        post("demo_app/_json", telemetry.appLogs());
        post("demo_access/_json", telemetry.accessLogs());
        post("ingest/metrics/_json", telemetry.samples());
        if (!telemetry.spans().isEmpty()) {
            post("v1/traces", JsonNodeFactory.instance.objectNode().set("resourceSpans", telemetry.spans()));
        }
        return telemetry;
    }

    private void post(String route, JsonNode body) throws IOException, InterruptedException {
        if (body.isEmpty()) {
            return;
        }
        HttpResponse<String> reply = client.send(
                server.request("/api/%s/%s".formatted(org, route))
                        .header("Content-Type", "application/json")
                        .header("stream-name", "demo")
                        .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw new CommandException("The server refused the demo's data: " + reply.body());
        }
    }

    /** A stream's sizes are those of its files. A gateway refuses this, and its ingesters then publish in their own time. */
    void publish() throws IOException, InterruptedException {
        client.send(
                server.request("/node/flush")
                        .PUT(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.discarding());
    }
}
