package io.o2lake.ingester.protocol;

import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.http.Guard;
import io.o2lake.http.Routes;
import io.o2lake.ingester.Ingester;
import java.util.List;

/** The routes of every protocol that brings records. */
public final class IngestRoutes {
    private IngestRoutes() {}

    public static void register(Routes routes, Ingester ingester) {
        Receiver receiver = new Receiver(routes, ingester);
        for (String path : List.of("/api/{org}/{stream}/_json", "/api/{org}/{stream}/_multi")) {
            receiver.add(
                    HttpMethod.POST,
                    path,
                    "json",
                    Guard.needing(Right.INGEST),
                    (context, _) -> new Json(Receiver.onlyStream(context)));
        }
        Bulk.register(receiver);
        ElasticsearchHandshake.register(routes);
        Hec.register(receiver, routes);
        Loki.register(receiver);
        Otlp.register(receiver);
        Firehose.register(receiver);
        PubSub.register(receiver);
        RemoteWrite.register(receiver);
        MetricsJson.register(receiver);
    }

    private record Json(StreamName stream) implements Exchange {
        @Override
        public void read(Slice body, Destinations destinations) {
            destinations.readJson(body, stream.name());
        }

        @Override
        public HttpResponse reply(Outcome outcome) {
            return outcome.toJsonReply(stream);
        }
    }
}
