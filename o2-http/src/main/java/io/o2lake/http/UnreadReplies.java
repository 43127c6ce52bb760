package io.o2lake.http;

import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Cuts a connection whose client has stopped reading. Armeria's timeouts end once it has queued a reply, and it closes a
 * connection only behind what is queued, so it would hold the reply for as long as the client stays.
 */
final class UnreadReplies extends WriteTimeoutHandler {
    /** Goes first in a connection's pipeline, next to the socket. */
    UnreadReplies(Duration patience) {
        super(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    protected void writeTimedOut(ChannelHandlerContext socket) {
        var _ = socket.close();
    }

    /** HTTP/2's flow control holds a reply back before it reaches the socket. A streamed reply watches over itself. */
    static void watch(ServiceRequestContext context, ResponseHeaders reply, Duration patience) {
        if (context.sessionProtocol().isMultiplex() && reply.contentLength() > 0) {
            ChannelPipeline pipeline =
                    requireNonNull(context.log().partial().channel()).pipeline();
            Future<?> cut = context.eventLoop()
                    .schedule(
                            () -> Optional.ofNullable(pipeline.context(UnreadReplies.class))
                                    .map(ChannelHandlerContext::close),
                            patience.toMillis(),
                            TimeUnit.MILLISECONDS);
            var _ = context.log().whenComplete().thenRun(() -> cut.cancel(false));
        }
    }
}
