package io.o2lake.cli.demo;

import io.o2lake.catalog.Organizations;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Fills the local server with a made-up shop's linked logs, traces and metrics.")
public final class DemoCommand implements Callable<Integer> {
    private static final int MAX_MINUTES = 24 * 60;
    private static final int SECONDS_A_REQUEST = 300;

    @Mixin
    private DataFolder folder = new DataFolder();

    @Option(names = "--org", description = "The organization to fill.")
    private String org = "default";

    @Option(names = "--minutes", description = "How far back the data reaches.")
    private int minutes = 60;

    @Option(names = "--follow", description = "Goes on sending each second, for a live tail, until it is stopped.")
    private boolean follow;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (minutes < 1 || minutes > MAX_MINUTES) {
            throw new CommandException("--minutes is from 1 to " + MAX_MINUTES);
        }
        try {
            Organizations.checkName(org);
        } catch (IllegalArgumentException e) {
            throw new CommandException("Bad organization: " + e.getMessage());
        }
        LocalServer server = LocalServer.find(folder);
        long now = Instant.now().getEpochSecond();
        long start = now - TimeUnit.MINUTES.toSeconds(minutes);
        Shop shop = new Shop(start, now);
        try (HttpClient client = server.newHttpClient()) {
            Sender sender = new Sender(server, client, org);
            long logs = 0;
            long spans = 0;
            for (long from = start; from < now; from += SECONDS_A_REQUEST) {
                Telemetry sent = sender.send(shop.runUntil(Math.min(now, from + SECONDS_A_REQUEST)));
                logs += sent.appLogs().size() + sent.accessLogs().size();
                spans += sent.spans().size();
            }
            sender.publish();
            System.out.printf(
                    "Sent %s log records, %s spans and their metrics, in streams whose names start with demo. See them at %s/#/logs?org=%s&stream=demo_app&range=%sm%n",
                    logs, spans, server.httpUrl(), org, minutes);
            while (follow) {
                TimeUnit.SECONDS.sleep(1);
                sender.send(shop.runUntil(Instant.now().getEpochSecond()));
            }
        }
        return 0;
    }
}
