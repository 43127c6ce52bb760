package io.o2lake.cli;

import com.google.common.net.InetAddresses;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import io.airlift.units.MaxDuration;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

public class NodeConfig {
    private @Nullable String advertisedHost;
    private List<String> hostNames = List.of();
    private Duration shutdownDelay = new Duration(0, TimeUnit.SECONDS);

    public Optional<String> getAdvertisedHost() {
        return Optional.ofNullable(advertisedHost);
    }

    @Config("node.advertised-host")
    @ConfigDescription("Name or address at which other nodes reach this one; unset, the address that it listens on")
    public NodeConfig setAdvertisedHost(@Nullable String advertisedHost) {
        this.advertisedHost = advertisedHost;
        return this;
    }

    public List<String> getHostNames() {
        return hostNames;
    }

    @Config("tls.host-names")
    @ConfigDescription(
            "Names and addresses, with commas between, for the server's own certificate; unset, this machine's")
    public NodeConfig setHostNames(List<String> hostNames) {
        this.hostNames = List.copyOf(hostNames);
        return this;
    }

    @AssertTrue(message = "tls.host-names takes names in ASCII and addresses, without a scheme or port")
    public boolean isEveryHostNameValid() {
        return hostNames.stream()
                .allMatch(host -> (InetAddresses.isInetAddress(host) && !host.contains("%"))
                        || host.matches("(\\*\\.)?[\\w-]+(\\.[\\w-]+)*"));
    }

    @NotNull
    @MaxDuration("5m")
    public Duration getShutdownDelay() {
        return shutdownDelay;
    }

    @Config("node.shutdown-delay")
    @ConfigDescription("How long a stopping node is unready but still serves, so that a load balancer notices")
    public NodeConfig setShutdownDelay(Duration shutdownDelay) {
        this.shutdownDelay = shutdownDelay;
        return this;
    }
}
