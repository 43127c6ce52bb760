package io.o2lake.cli;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public class NodeConfig {
    private @Nullable String advertisedHost;

    public Optional<String> getAdvertisedHost() {
        return Optional.ofNullable(advertisedHost);
    }

    @Config("node.advertised-host")
    @ConfigDescription("Name or address at which other nodes reach this one; unset, the address that it listens on")
    public NodeConfig setAdvertisedHost(@Nullable String advertisedHost) {
        this.advertisedHost = advertisedHost;
        return this;
    }
}
