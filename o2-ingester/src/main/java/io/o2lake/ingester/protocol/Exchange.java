package io.o2lake.ingester.protocol;

import com.linecorp.armeria.common.HttpResponse;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.Destinations;
import io.o2lake.http.Body;

/** One request of a protocol, from its body to its reply. It is made once the caller is admitted. */
interface Exchange {
    /** Of the streams that it writes to. */
    default StreamType type() {
        return StreamType.LOGS;
    }

    /** The body without its compression and framing. It may take long. */
    default Slice unpack(Body received, String contentEncoding) {
        return received.decode(contentEncoding).slice();
    }

    /** Whether the body has compressed parts, so that only {@link #read} can count it against the quota. */
    default boolean chargesItself() {
        return false;
    }

    /** It may be asked to read again, and then forgets the earlier reading. */
    void read(Slice body, Destinations destinations);

    /** Once the good records are durable. It must not fail, as a failure says that nothing was stored. */
    HttpResponse reply(Outcome outcome);
}
