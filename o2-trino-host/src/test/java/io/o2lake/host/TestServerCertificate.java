package io.o2lake.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.airlift.security.cert.CertificateBuilder;
import io.airlift.security.pem.PemReader;
import io.airlift.security.pem.PemWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestServerCertificate {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    @TempDir
    Path folder;

    @Test
    void testItIsMadeForTheLocalNamesWithAPrivateKey() throws Exception {
        ServerCertificate own = prepare(LOOPBACK);
        X509Certificate certificate = read(own);
        certificate.checkValidity();
        assertThat(names(own)).containsExactlyInAnyOrder("localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own.key())))
                .isEqualTo("rw-------");
        assertThat(own.certificate()).content().doesNotContain("PRIVATE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1", "192.0.2.7", "2001:db8::7", "0.0.0.0", "::"})
    void testItIsReusedSoThatClientsKeepTrustingIt(String address) throws Exception {
        X509Certificate first = read(prepare(InetAddress.ofLiteral(address)));
        assertThat(read(prepare(InetAddress.ofLiteral(address)))).isEqualTo(first);
        assertThat(read(prepare(LOOPBACK))).isEqualTo(first);
    }

    @Test
    void testItIsMadeAnewForAnotherAddress() throws Exception {
        prepare(LOOPBACK);
        assertThat(names(prepare(InetAddress.ofLiteral("192.0.2.7")))).contains("192.0.2.7", "127.0.0.1");
    }

    @Test
    void testItBearsTheGivenNamesAndThenNotTheMachines() throws Exception {
        X509Certificate before = read(prepare(LOOPBACK));
        InetAddress any = InetAddress.ofLiteral("0.0.0.0");
        List<String> hosts = List.of("Logs.example.com", "*.o2.example.com", "2001:DB8:0::7");
        X509Certificate named = read(ServerCertificate.prepare(Optional.empty(), Optional.empty(), folder, any, hosts));
        assertThat(named).isNotEqualTo(before);
        assertThat(ServerCertificate.names(named))
                .containsExactlyInAnyOrder(
                        "logs.example.com", "*.o2.example.com", "2001:db8::7", "localhost", "127.0.0.1", "::1");
        assertThat(ServerCertificate.covers(named, "sql.o2.example.com")).isTrue();
        assertThat(ServerCertificate.covers(named, "a.b.o2.example.com")).isFalse();
        assertThat(read(ServerCertificate.prepare(Optional.empty(), Optional.empty(), folder, any, hosts)))
                .isEqualTo(named);
    }

    @Test
    void testItIsMadeAnewOnceExpired() throws Exception {
        ServerCertificate own = prepare(LOOPBACK);
        ServedCertificate served = new ServedCertificate(own);
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X500Principal name = new X500Principal("CN=o2");
        Files.writeString(own.key(), PemWriter.writePrivateKey(keys.getPrivate()));
        Files.writeString(
                own.certificate(),
                PemWriter.writeCertificate(CertificateBuilder.certificateBuilder()
                        .setKeyPair(keys)
                        .setSerialNumber(1)
                        .setIssuer(name)
                        .setSubject(name)
                        .setNotBefore(Instant.parse("2001-01-01T00:00:00Z"))
                        .setNotAfter(Instant.parse("2002-01-01T00:00:00Z"))
                        .addSanIpAddresses(List.of(LOOPBACK))
                        .buildSelfSigned()));
        assertThatThrownBy(() -> served.refresh(_ -> {})).hasMessageContaining("is not valid now");
        assertThat(((X509Certificate) served.current().getCertificate()).getNotAfter())
                .isInTheFuture();
        assertThat(read(prepare(LOOPBACK)).getNotAfter()).isInTheFuture();
    }

    @Test
    void testItIsMadeAnewIfHalfOfThePairIsGone() throws Exception {
        ServerCertificate own = prepare(LOOPBACK);
        for (Path half : List.of(own.certificate(), own.key())) {
            X509Certificate before = read(own);
            Files.delete(half);
            assertThat(read(prepare(LOOPBACK))).isNotEqualTo(before);
            assertThat(half).isNotEmptyFile();
        }
    }

    @Test
    void testTheOperatorsIsUsedAsItIs(@TempDir Path elsewhere) throws Exception {
        ServerCertificate given =
                ServerCertificate.prepare(Optional.empty(), Optional.empty(), elsewhere, LOOPBACK, List.of());
        X509Certificate before = read(given);
        ServerCertificate used = ServerCertificate.prepare(
                Optional.of(given.certificate()),
                Optional.of(given.key()),
                folder,
                InetAddress.ofLiteral("192.0.2.7"),
                List.of());
        assertThat(used).isEqualTo(given);
        assertThat(read(used)).isEqualTo(before);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void testAnUnusablePairIsRefusedByName(@TempDir Path elsewhere) throws Exception {
        Path certificate = prepare(LOOPBACK).certificate();
        Path otherKey = ServerCertificate.prepare(Optional.empty(), Optional.empty(), elsewhere, LOOPBACK, List.of())
                .key();
        for (Path key : List.of(
                otherKey,
                Files.writeString(elsewhere.resolve("text.pem"), "no key"),
                elsewhere.resolve("absent.pem"))) {
            assertThatThrownBy(() -> ServerCertificate.prepare(
                            Optional.of(certificate), Optional.of(key), folder, LOOPBACK, List.of()))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(key.toString());
        }
    }

    private ServerCertificate prepare(InetAddress bind) throws IOException {
        return ServerCertificate.prepare(Optional.empty(), Optional.empty(), folder, bind, List.of());
    }

    private static X509Certificate read(ServerCertificate pair) throws Exception {
        return Iterables.getOnlyElement(
                PemReader.readCertificateChain(pair.certificate().toFile()));
    }

    private static List<Object> names(ServerCertificate pair) throws Exception {
        return read(pair).getSubjectAlternativeNames().stream()
                .<Object>map(name -> name.get(1))
                .toList();
    }
}
