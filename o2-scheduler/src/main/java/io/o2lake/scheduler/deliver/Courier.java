package io.o2lake.scheduler.deliver;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import io.airlift.log.Logger;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Deliveries;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.http.Metrics;
import io.o2lake.scheduler.SchedulerConfig;
import io.o2lake.scheduler.rule.Addresses;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.NoticeTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/** Words a notice and sends it. One that a crash interrupts is sent again, under the same id. Safe for many threads. */
public final class Courier {
    private static final Logger log = Logger.get(Courier.class);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Deliveries deliveries;
    private final NoticeSettings settings;
    private final SchedulerConfig config;
    private final Http http = new Http(Addresses::mayBeReached);
    private final Mail mail;
    private final LongAdder delivered = new LongAdder();
    private final LongAdder failures = new LongAdder();

    public Courier(Catalog catalog, SchedulerConfig config, SmtpConfig smtp) {
        this.deliveries = catalog.deliveries();
        this.settings = catalog.noticeSettings();
        this.config = config;
        this.mail = new Mail(smtp);
    }

    public void export(Metrics metrics) {
        metrics.counter("notices_delivered", "Notices that their destinations have taken", delivered::sum);
        metrics.counter("notice_failures", "Attempts to deliver one that failed", failures::sum);
    }

    public CompletableFuture<?> deliver(Deliveries.Claim claim) {
        Notice notice = Notice.fromJson(claim.letter().notice());
        try {
            send(claim, notice);
            delivered.increment();
            deliveries.finish(claim, history(claim, notice, "delivered", ""));
        } catch (DeliveryFailure e) {
            fail(claim, notice, e);
        } catch (IllegalArgumentException e) {
            // The library's message may quote a header.
            fail(
                    claim,
                    notice,
                    new DeliveryFailure(DeliveryFailure.Kind.REFUSED, "No request can be made of its URL and headers"));
        }
        return CompletableFuture.completedFuture(true);
    }

    private void send(Deliveries.Claim claim, Notice notice) throws DeliveryFailure {
        Destination destination = Destination.stored(definition(
                claim.org(), NoticeSettings.Kind.DESTINATION, claim.letter().destination()));
        Placeholders values = new Placeholders(claim.letter().id(), notice, config.getExternalUrl());
        if (destination.channel() instanceof Destination.Alertmanager alertmanager) {
            if (!notice.instances().isEmpty()) {
                http.send(Requests.to(alertmanager, notice, config.getExternalUrl(), Instant.now()));
            }
            return;
        }
        Optional<String> name = notice.template().or(destination::template);
        Optional<NoticeTemplate> template = name.isEmpty()
                ? Optional.empty()
                : Optional.of(NoticeTemplate.stored(definition(claim.org(), NoticeSettings.Kind.TEMPLATE, name.get())));
        if (destination.channel() instanceof Destination.Webhook webhook) {
            http.send(Requests.to(webhook, values, template));
        } else {
            mail.send((Destination.Email) destination.channel(), values, template);
        }
    }

    private String definition(String org, NoticeSettings.Kind kind, String name) throws DeliveryFailure {
        return settings.find(org, kind, name)
                .orElseThrow(() -> new DeliveryFailure(
                        DeliveryFailure.Kind.REFUSED, "There is no %s named %s".formatted(kind, name)))
                .definition();
    }

    private void fail(Deliveries.Claim claim, Notice notice, DeliveryFailure failure) {
        failures.increment();
        String reason = String.valueOf(failure.getMessage());
        if (failure.kind == DeliveryFailure.Kind.FINAL
                || claim.age().compareTo(config.getRetryTime().toJavaTime()) >= 0) {
            log.warn(
                    "A notice of rule %s to %s is given up: %s",
                    notice.ruleId(), claim.letter().destination(), reason);
            deliveries.finish(claim, history(claim, notice, "undelivered", reason));
            return;
        }
        Duration pause = Comparators.min(LONGEST_PAUSE, Duration.ofSeconds(1L << Math.min(claim.attempts() - 1, 10)));
        deliveries.retryLater(claim, pause, reason);
        if (failure.kind == DeliveryFailure.Kind.UNREACHABLE) {
            deliveries.postpone(claim.org(), claim.letter().destination(), pause);
        }
    }

    private static List<String> history(Deliveries.Claim claim, Notice notice, String event, String message) {
        return notice.status() == Notice.Status.REFRESH
                ? List.of()
                : List.of(History.entry(Instant.now(), notice.ruleId(), notice.ruleName(), event)
                        .put("destination", claim.letter().destination())
                        .put("notice", notice.state())
                        .put("notice_id", claim.letter().id())
                        .put("attempts", claim.attempts())
                        .put("message", Strings.emptyToNull(message))
                        .toString());
    }

    public void close() {
        http.close();
    }
}
