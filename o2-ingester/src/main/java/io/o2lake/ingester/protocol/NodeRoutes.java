package io.o2lake.ingester.protocol;

import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import io.airlift.slice.Slice;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Watermark;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.ClientAddresses;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.ingester.Ingester;
import io.o2lake.lake.fresh.FreshRowsWire;
import java.util.function.UnaryOperator;

/** What operators and other nodes ask of an ingester. */
public final class NodeRoutes {
    private NodeRoutes() {}

    public static void register(Routes routes, Ingester ingester, ClusterTokens tokens) {
        routes.addBlocking(HttpMethod.PUT, "/node/flush", Guard.needing(Right.OPERATE), (_, _) -> {
            ingester.flush();
            return Replies.ok("Everything acknowledged is published");
        });
        routes.addForNodes(FreshRowsWire.PATH + "/{wal}/{stream}/{after}/{version}", tokens, (context, _) -> {
            UnaryOperator<String> part = name -> requireNonNull(context.pathParam(name));
            Watermark after = new Watermark(
                    Long.parseLong(part.apply("stream")), part.apply("wal"), "", Long.parseLong(part.apply("after")));
            Slice reply = FreshRowsWire.encode(ingester.read(after, Integer.parseInt(part.apply("version"))));
            return HttpResponse.of(
                    HttpStatus.OK,
                    MediaType.OCTET_STREAM,
                    HttpData.wrap(reply.byteArray(), reply.byteArrayOffset(), reply.length()));
        });
        routes.addForNodes(FreshRowsWire.PUBLISH_PATH + "/{wal}", tokens, (context, _) -> {
            ingester.publish(new Watermark(0, requireNonNull(context.pathParam("wal")), "", 0));
            return Replies.ok("Everything acknowledged is published");
        });
        routes.believe(new ClientAddresses(tokens));
        ingester.export(routes.metrics());
    }
}
