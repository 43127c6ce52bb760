package io.o2lake.http;

import com.google.common.base.Splitter;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.ClusterTokens;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Lets a router say whose request it passes on, so that one client's wrong passwords do not count against all. */
public record ClientAddresses(ClusterTokens tokens) {
    private static final String HEADER = "o2-client";

    /** The headers for a request that goes on to another node. */
    public RequestHeaders passedOn(ServiceRequestContext context) {
        InetSocketAddress client = context.remoteAddress();
        String address = client.getAddress().getHostAddress() + " " + client.getPort();
        return context.request().headers().toBuilder()
                .set(HEADER, address + " " + tokens.issue(subject(address)))
                .build();
    }

    /** That of the connection, unless a node of the cluster names another. */
    InetSocketAddress of(ServiceRequestContext context) {
        List<String> parts =
                Splitter.on(' ').splitToList(context.request().headers().get(HEADER, ""));
        return parts.size() == 3 && tokens.isValid(parts.get(2), subject(parts.get(0) + " " + parts.get(1)))
                ? new InetSocketAddress(InetAddress.ofLiteral(parts.get(0)), Integer.parseInt(parts.get(1)))
                : context.remoteAddress();
    }

    private static String subject(String address) {
        return "client " + address;
    }
}
