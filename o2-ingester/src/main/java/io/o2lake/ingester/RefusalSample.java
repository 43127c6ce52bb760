package io.o2lake.ingester;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Streams;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.StreamSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;

/**
 * Keeps some of an organization's refusals in a stream of its own, since shippers seldom show a reply. They wait in
 * memory while rows cannot be stored. Safe for many threads.
 */
public final class RefusalSample {
    public static final String STREAM = "_refusals";

    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final int MAX_PER_ORGANIZATION = 100;
    // So that one broken shipper does not hide the others.
    private static final int MAX_PER_SOURCE = 5;
    private static final int MAX_ORGANIZATIONS = 1000;
    private static final int MAX_TEXT_LENGTH = 400;
    private static final int RETENTION_DAYS = 7;

    /** Who sent a request, and how. */
    public record Sender(String organization, String address, String user, String agent, String protocol) {}

    private record Source(String address, String user, String stream) {}

    /** Stores rows of JSON. */
    interface Store {
        void store(StreamName stream, Slice json);
    }

    private final Streams streams;
    private final Clock clock;
    private final Store store;
    private final Object storing = new Object();
    private final Map<String, Multiset<Source>> noted = new HashMap<>();
    private final Map<String, List<ObjectNode>> waiting = new HashMap<>();
    private Instant periodEnd = Instant.MIN;

    RefusalSample(Streams streams, Clock clock, Store store) {
        this.streams = streams;
        this.clock = clock;
        this.store = store;
    }

    /**
     * Works in memory.
     *
     * @param stream as the sender called it, or empty if it is not known
     * @param records how many of the request were refused one by one, or 0 if it was refused whole
     */
    public synchronized void note(Sender sender, String stream, int status, int records, String reason) {
        Instant now = clock.instant();
        if (!now.isBefore(periodEnd)) {
            periodEnd = now.plus(PERIOD);
            noted.clear();
        }
        String org = sender.organization();
        Source source = new Source(sender.address(), sender.user(), shortened(stream));
        if (!admits(org, source)) {
            return;
        }
        noted.computeIfAbsent(org, _ -> HashMultiset.create()).add(source);
        waiting.computeIfAbsent(org, _ -> new ArrayList<>())
                .add(JsonNodeFactory.instance
                        .objectNode()
                        .put(OwnColumns.TIMESTAMP, now.toString())
                        .put("sender", sender.address())
                        .put("user_name", sender.user())
                        .put("user_agent", shortened(sender.agent()))
                        .put("protocol", sender.protocol())
                        .put("stream", source.stream())
                        .put("status", status)
                        .put("records", records)
                        .put("reason", shortened(reason)));
    }

    private boolean admits(String org, Source source) {
        Multiset<Source> sources = noted.getOrDefault(org, ImmutableMultiset.of());
        return sources.size() < MAX_PER_ORGANIZATION
                && sources.count(source) < MAX_PER_SOURCE
                && waiting.getOrDefault(org, List.of()).size() < MAX_PER_ORGANIZATION
                && (!sources.isEmpty() || Math.max(noted.size(), waiting.size()) < MAX_ORGANIZATIONS);
    }

    private static String shortened(String text) {
        return Ascii.truncate(text, MAX_TEXT_LENGTH, "...");
    }

    /** Stores what was noted. What cannot be stored now stays for the next call. */
    void storeWaiting() {
        synchronized (storing) {
            Map<String, List<ObjectNode>> taken = copyWaiting();
            try {
                // A refusal must not be what creates an organization.
                Set<String> organizations = taken.isEmpty() ? Set.of() : Set.copyOf(streams.organizations());
                taken.forEach((org, rows) -> {
                    if (organizations.contains(org)) {
                        storeRows(new StreamName(org, STREAM), rows);
                    }
                    forget(org, rows.size());
                });
            } catch (CatalogException | CompletionException e) {
                Logger.get(RefusalSample.class).debug(e, "Refusals wait to be stored");
            }
        }
    }

    private void storeRows(StreamName name, List<ObjectNode> rows) {
        try {
            if (streams.find(name).isEmpty()) {
                streams.findOrCreate(
                        Streams.newStream(name).with(StreamSettings.DEFAULT.withRetentionDays(RETENTION_DAYS)));
            }
            store.store(name, utf8Slice(rows.toString()));
        } catch (LimitExceededException e) {
            Logger.get(RefusalSample.class).debug(e, "No stream for refusals");
        }
    }

    private synchronized Map<String, List<ObjectNode>> copyWaiting() {
        return ImmutableMap.copyOf(Maps.transformValues(waiting, List::copyOf));
    }

    private synchronized void forget(String org, int count) {
        List<ObjectNode> rows = requireNonNull(waiting.get(org));
        rows.subList(0, count).clear();
        if (rows.isEmpty()) {
            waiting.remove(org);
        }
    }
}
