package io.o2lake.http;

import com.google.common.util.concurrent.Futures;
import com.linecorp.armeria.common.ContentTooLargeException;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpObject;
import com.linecorp.armeria.common.stream.SubscriptionOption;
import com.linecorp.armeria.server.ServiceRequestContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Collects a request's body within the memory budget. It runs on the request's event loop. */
public final class BodyReceiver implements Subscriber<HttpObject> {
    // A declared length is believed only so far and for so long. Past that, a sender holds at most twice what it sent.
    private static final int MAX_BYTES_UP_FRONT = 8 << 20;
    private static final long UP_FRONT_MILLIS = 1000;

    private final CompletableFuture<Body> result = new CompletableFuture<>();
    private final ServiceRequestContext context;
    private final Body body;
    private @Nullable RuntimeException refusal;
    private Future<?> trimming = Futures.immediateVoidFuture();

    private BodyReceiver(ServiceRequestContext context, Body body) {
        this.context = context;
        this.body = body;
    }

    public static CompletableFuture<Body> receive(ServiceRequestContext context, MemoryBudget.Account account) {
        BodyReceiver receiver = new BodyReceiver(context, new Body(account));
        context.request().subscribe(receiver, context.eventLoop(), SubscriptionOption.WITH_POOLED_OBJECTS);
        return receiver.result;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        long declared = context.request().headers().contentLength();
        if (declared > Body.MAX_BYTES) {
            result.completeExceptionally(Body.tooLarge());
            subscription.cancel();
            return;
        }
        body.expect(declared);
        unlessRefused(() -> body.ensureCapacity(Math.min(declared, MAX_BYTES_UP_FRONT)));
        subscription.request(Long.MAX_VALUE);
        if (!result.isDone()) {
            trimming =
                    context.eventLoop().withoutContext().schedule(body::trim, UP_FRONT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void onNext(HttpObject part) {
        if (part instanceof HttpData data) {
            try (data) {
                unlessRefused(() -> body.append(data.byteBuf().nioBuffer()));
            }
        }
    }

    // The rest of a refused body is read and dropped: many senders see no reply until they have sent it all.
    private void unlessRefused(Runnable step) {
        try {
            if (refusal == null) {
                step.run();
            }
        } catch (ApiException e) {
            refusal = e;
            body.discard();
        }
    }

    @Override
    public void onError(Throwable cause) {
        trimming.cancel(false);
        result.completeExceptionally(cause instanceof ContentTooLargeException ? Body.tooLarge() : cause);
    }

    @Override
    public void onComplete() {
        trimming.cancel(false);
        if (refusal != null) {
            result.completeExceptionally(refusal);
        } else if (context.isCancelled()) {
            result.completeExceptionally(ApiException.unavailable("The body took too long to arrive"));
        } else {
            // A timeout answers 503, which must never be said of a request that may still commit.
            context.clearRequestTimeout();
            result.complete(body);
        }
    }
}
