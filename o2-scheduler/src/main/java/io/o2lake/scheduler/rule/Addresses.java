package io.o2lake.scheduler.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which addresses a notice may go to. A cloud's metadata service would hand out this machine's credentials. */
public final class Addresses {
    /** Those of Alibaba, Azure, Oracle, Amazon and Google that are not link-local. */
    private static final Set<InetAddress> METADATA = Stream.of(
                    "100.100.100.200",
                    "168.63.129.16",
                    "192.0.0.192",
                    "fd00:c1::a9fe:a9fe",
                    "fd00:ec2::254",
                    "fd00:ec2::23",
                    "fd20:ce::254")
            .map(InetAddresses::forString)
            .collect(toImmutableSet());

    private static final byte[] NAT64_PREFIX = {0, 0x64, (byte) 0xff, (byte) 0x9b};

    private Addresses() {}

    /** A name passes: it is checked by the addresses that it has when a connection is made. */
    static boolean mayBeReached(String host) {
        return !InetAddresses.isInetAddress(host) || mayBeReached(InetAddresses.forString(host));
    }

    public static boolean mayBeReached(InetAddress address) {
        return !address.isLinkLocalAddress()
                && !address.isAnyLocalAddress()
                && !address.isMulticastAddress()
                && !METADATA.contains(address)
                && !(address instanceof Inet6Address outer
                        && embedded(outer).filter(inner -> !mayBeReached(inner)).isPresent());
    }

    /** The IPv4 address that a gateway or tunnel would pass it on to. */
    private static Optional<InetAddress> embedded(Inet6Address address) {
        byte[] bytes = address.getAddress();
        boolean mapped = Arrays.equals(bytes, 0, 10, new byte[10], 0, 10) && bytes[10] == -1 && bytes[11] == -1;
        if (mapped || Arrays.equals(bytes, 0, NAT64_PREFIX.length, NAT64_PREFIX, 0, NAT64_PREFIX.length)) {
            return Optional.of(InetAddresses.fromInteger(Ints.fromByteArray(Arrays.copyOfRange(bytes, 12, 16))));
        }
        return InetAddresses.hasEmbeddedIPv4ClientAddress(address)
                ? Optional.of(InetAddresses.getEmbeddedIPv4ClientAddress(address))
                : Optional.empty();
    }
}
