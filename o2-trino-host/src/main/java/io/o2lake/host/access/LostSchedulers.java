package io.o2lake.host.access;

import com.google.inject.Binding;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Key;
import io.o2lake.lake.Periodic;
import io.trino.dispatcher.DispatchManager;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Ends the queries of a scheduler that has died. Trino would wait five minutes for it, and two such queries keep all of an
 * organization's rules from running. Other clients may pause for that long; a scheduler asks every second.
 */
final class LostSchedulers {
    private static final Optional<String> SOURCE = Optional.of("o2-scheduler");
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Periodic looking;

    @Inject
    LostSchedulers(Injector trino) {
        // A worker has no queries.
        Binding<DispatchManager> queries = trino.getExistingBinding(Key.get(DispatchManager.class));
        looking = new Periodic("lost-schedulers", PATIENCE.dividedBy(5), () -> {
            if (queries != null) {
                endAbandoned(queries.getProvider().get());
            }
        });
    }

    private static void endAbandoned(DispatchManager queries) {
        Instant limit = Instant.now().minus(PATIENCE);
        queries.getQueryTracker().getAllQueries().stream()
                .filter(query -> !query.isDone()
                        && query.getSession().getSource().equals(SOURCE)
                        && query.getLastHeartbeat().isBefore(limit))
                .forEach(query -> query.fail(new TrinoException(
                        StandardErrorCode.ABANDONED_QUERY, "Its scheduler has stopped asking for it")));
    }

    @PreDestroy
    public void stop() {
        looking.close();
    }
}
