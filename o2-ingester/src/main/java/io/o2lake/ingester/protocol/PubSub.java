package io.o2lake.ingester.protocol;

import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.CloudRecords;
import io.o2lake.format.record.Destinations;
import io.o2lake.http.Caller;
import io.o2lake.http.Credentials;
import io.o2lake.http.Guard;
import java.util.List;

/** Google Pub/Sub's push delivery. It sends again whatever is refused. */
record PubSub(StreamName stream, Payloads payloads) implements Exchange {
    static void register(Receiver receiver) {
        Guard guard = Guard.needing(Right.INGEST).alsoAccepting(Credentials.QUERY_API_KEY);
        for (String prefix : List.of("/gcp", "/api/gcp", "/api")) {
            receiver.add(
                    HttpMethod.POST,
                    prefix + "/{org}/{stream}/_sub",
                    "pubsub",
                    guard,
                    (context, account) ->
                            new PubSub(Receiver.onlyStream(context), new Payloads(Caller.of(context), account)));
        }
    }

    @Override
    public boolean chargesItself() {
        return true;
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        payloads.read(body, gunzip -> CloudRecords.readPubSub(body, stream.name(), gunzip, destinations));
    }

    @Override
    public HttpResponse reply(Outcome outcome) {
        return outcome.toJsonReply(stream);
    }
}
