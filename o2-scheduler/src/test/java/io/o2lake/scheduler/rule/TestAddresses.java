package io.o2lake.scheduler.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.Inet6Address;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Of the check alone: nothing here opens a connection or looks up a name. */
class TestAddresses {
    @Test
    void linkLocalAndMetadataAreRefusedInEverySpelling() throws IOException {
        for (String address : List.of(
                "169.254.169.254",
                "169.254.170.2",
                "fe80::1",
                "100.100.100.200",
                "168.63.129.16",
                "192.0.0.192",
                "fd00:ec2::254",
                "fd20:ce::254",
                "::ffff:169.254.169.254",
                "::169.254.169.254",
                "64:ff9b::a9fe:a9fe",
                "2002:a9fe:a9fe::",
                "0.0.0.0",
                "::",
                "224.0.0.1")) {
            assertThat(Addresses.mayBeReached(InetAddresses.forString(address)))
                    .as(address)
                    .isFalse();
        }
        byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, (byte) 169, (byte) 254, 0, 1};
        assertThat(Addresses.mayBeReached(Inet6Address.getByAddress("as a resolver may give it", mapped, 0)))
                .isFalse();
        for (String address :
                List.of("127.0.0.1", "::1", "10.0.0.7", "192.0.2.1", "2001:db8::1", "fd00::7", "64:ff9b::c000:201")) {
            assertThat(Addresses.mayBeReached(InetAddresses.forString(address)))
                    .as(address)
                    .isTrue();
        }
    }

    @Test
    void suchADestinationCannotBeDefined() {
        for (String url : List.of(
                "http://169.254.169.254/latest?token=secret",
                "https://[fd00:ec2::254]/",
                "http://[::ffff:a9fe:a9fe]")) {
            assertThatThrownBy(() -> Destination.stored("{\"name\":\"hook\",\"url\":\"%s\"}".formatted(url)))
                    .hasMessage("'url' is a link-local or metadata address, to which nothing is sent");
        }
    }
}
