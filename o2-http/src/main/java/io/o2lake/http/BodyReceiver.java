package io.o2lake.http;

import com.linecorp.armeria.common.ContentTooLargeException;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpObject;
import com.linecorp.armeria.common.stream.SubscriptionOption;
import com.linecorp.armeria.server.ServiceRequestContext;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Collects a request's body within the memory budget. It runs on the request's event loop. */
public final class BodyReceiver implements Subscriber<HttpObject> {
    // A declared length beyond this is believed only as the bytes arrive, so that a stalled sender holds little.
    private static final int MAX_BYTES_UP_FRONT = 8 << 20;

    private final CompletableFuture<Body> result = new CompletableFuture<>();
    private final ServiceRequestContext context;
    private final Body body;
    private @Nullable RuntimeException refusal;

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
        result.completeExceptionally(cause instanceof ContentTooLargeException ? Body.tooLarge() : cause);
    }

    @Override
    public void onComplete() {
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
