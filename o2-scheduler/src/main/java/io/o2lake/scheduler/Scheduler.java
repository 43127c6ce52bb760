package io.o2lake.scheduler;

import io.o2lake.catalog.Deliveries;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.access.Directory;
import io.o2lake.gateway.prometheus.PromqlConfig;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.http.Metrics;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.scheduler.deliver.Courier;
import io.o2lake.scheduler.deliver.SmtpConfig;
import io.o2lake.scheduler.files.RuleFolder;
import io.o2lake.scheduler.run.Queries;
import io.o2lake.scheduler.run.Runner;
import io.o2lake.scheduler.write.HistoryOutput;
import io.o2lake.scheduler.write.SampleOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** One scheduler. Any number may share a catalog. */
public final class Scheduler implements AutoCloseable {
    private static final Duration FILES_INTERVAL = Duration.ofSeconds(2);
    private static final Duration HISTORY_INTERVAL = Duration.ofSeconds(5);
    private static final int SENDERS = 16;

    public record Options(
            SchedulerConfig scheduler,
            Path rulesFolder,
            SmtpConfig smtp,
            PromqlConfig promql,
            IngesterConfig ingester) {}

    private final Lake lake;
    private final Options options;
    private final RuleFolder folder;
    private final Courier courier;
    private final SampleOutput samples;
    private final Runner runner;
    private final Deque<Runnable> stops = new ArrayDeque<>();

    public Scheduler(Lake lake, FreshRows ingesters, SqlClient sql, Directory directory, Options options) {
        SchedulerConfig config = options.scheduler();
        this.lake = lake;
        this.options = options;
        this.folder = new RuleFolder(options.rulesFolder());
        this.courier = new Courier(lake.catalog(), config, options.smtp());
        this.samples = new SampleOutput(lake, options.ingester());
        this.runner = new Runner(
                lake, new Queries(lake, ingesters, sql, config, options.promql()), directory, samples, config);
    }

    /** Call it once SQL can be asked. */
    public void start() {
        Rules rules = lake.catalog().rules();
        Deliveries deliveries = lake.catalog().deliveries();
        Duration lease = lake.leaseDuration();
        stops.push(courier::close);
        stops.push(new Periodic("rule-history", HISTORY_INTERVAL, new HistoryOutput(lake)::storeWaiting)::close);
        stops.push(new Dispatcher<>(
                "notices",
                SENDERS,
                lake.renewalInterval(),
                limit -> deliveries.claimDue(limit, lease),
                claims -> deliveries.renew(claims, lease),
                courier::deliver)::close);
        stops.push(samples::close);
        stops.push(new Periodic("rule-samples", SampleOutput.INTERVAL, samples::storeWaiting)::close);
        stops.push(new Dispatcher<>(
                "rules",
                options.scheduler().getThreads(),
                lake.renewalInterval(),
                limit -> rules.claimDue(limit, lease),
                claims -> rules.renew(claims, lease),
                runner::run)::close);
        stops.push(runner::cancelAll);
        stops.push(new Periodic("rule-files", FILES_INTERVAL, () -> folder.loadInto(lake.catalog()))::close);
    }

    public void export(Metrics metrics) {
        runner.export(metrics);
        courier.export(metrics);
        metrics.gauge(
                "rule_lag_seconds",
                "How long the rule that is furthest behind has been due",
                () -> (double) lake.catalog().rules().lag().toMillis() / 1000);
        metrics.gauge(
                "rule_file_mistakes", "Mistakes that keep files of rules from being loaded", folder::problemCount);
        metrics.gauge("notices_waiting", "Notices that are not yet delivered", () ->
                (double) lake.catalog().deliveries().count());
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }
}
