package io.o2lake.host.access;

import com.google.inject.Binding;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Key;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Roster;
import io.trino.dispatcher.DispatchManager;
import io.trino.server.BasicQueryInfo;
import io.trino.spi.security.AccessDeniedException;

/** Fails the queries of whoever loses a right or their secret. Trino itself checks a query only before it runs. */
final class Revocations implements Directory.Listener {
    private final Injector trino;

    @Inject
    Revocations(Injector trino, Directory directory) {
        this.trino = trino;
        directory.listen(this);
    }

    @Override
    public void changed(Roster before, Roster now) {
        // A worker has no queries.
        Binding<DispatchManager> binding = trino.getExistingBinding(Key.get(DispatchManager.class));
        if (binding == null) {
            return;
        }
        DispatchManager queries = binding.getProvider().get();
        for (BasicQueryInfo query : queries.getQueries()) {
            if (!query.getState().isDone() && now.hasRevoked(query.getSession().getUser(), before)) {
                queries.failQuery(
                        query.getQueryId(),
                        new AccessDeniedException("the account's rights or secret changed while the query ran"));
            }
        }
    }
}
