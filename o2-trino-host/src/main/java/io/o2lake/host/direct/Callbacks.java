package io.o2lake.host.direct;

import com.google.inject.Inject;
import io.airlift.concurrent.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The threads on which tasks and exchanges take their turns. Idle ones end by themselves. */
final class Callbacks implements Executor {
    private final Executor threads = Executors.newCachedThreadPool(Threads.daemonThreadsNamed("direct-call-%s"));

    @Inject
    Callbacks() {}

    @Override
    public void execute(Runnable callback) {
        threads.execute(callback);
    }
}
