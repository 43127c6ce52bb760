package io.o2lake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.security.cert.CertificateBuilder;
import io.airlift.security.pem.PemWriter;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.host.ServedCertificate;
import io.o2lake.host.ServerCertificate;
import io.o2lake.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestTls {
    @Test
    void testAnOperatorsCertificateServesTlsAloneAndIsTrustedByItsFingerprint(@TempDir Path folder) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X500Principal name = new X500Principal("CN=logs.example.com");
        X509Certificate certificate = CertificateBuilder.certificateBuilder()
                .setKeyPair(keys)
                .setSerialNumber(1)
                .setIssuer(name)
                .setSubject(name)
                .setNotBefore(Instant.EPOCH)
                .setNotAfter(Instant.now().plusSeconds(3600))
                .buildSelfSigned();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerCertificate given = ServerCertificate.prepare(
                Optional.of(Files.writeString(folder.resolve("chain.pem"), PemWriter.writeCertificate(certificate))),
                Optional.of(
                        Files.writeString(folder.resolve("private.pem"), PemWriter.writePrivateKey(keys.getPrivate()))),
                folder,
                loopback,
                List.of());
        ServedCertificate served = new ServedCertificate(given);
        try (HttpServer server = new HttpServer(
                List.of(new InetSocketAddress(loopback, 0)),
                Optional.of(served::current),
                new Authenticator("root", List.of()),
                () -> true,
                _ -> {})) {
            String address = "://127.0.0.1:" + server.port();
            HttpResponse<String> health = health("https" + address, PinnedCertificates.fingerprint(certificate));
            assertThat(health.statusCode()).isEqualTo(200);
            assertThat(health.version()).as("as gRPC needs").isEqualTo(HttpClient.Version.HTTP_2);

            X509Certificate other = (X509Certificate)
                    ServerCertificate.prepare(Optional.empty(), Optional.empty(), folder, loopback, List.of())
                            .load()
                            .getCertificate();
            assertThatThrownBy(() -> health("https" + address, PinnedCertificates.fingerprint(other)))
                    .isInstanceOf(SSLHandshakeException.class);
            assertThatThrownBy(() -> health("http" + address, "")).isInstanceOf(IOException.class);

            Files.copy(folder.resolve("certificate.pem"), given.certificate(), StandardCopyOption.REPLACE_EXISTING);
            assertThatThrownBy(() -> served.refresh(_ -> {})).as("half renewed").hasMessageContaining("private.pem");
            assertThat(health("https" + address, PinnedCertificates.fingerprint(certificate))
                            .statusCode())
                    .isEqualTo(200);
            Files.copy(folder.resolve("key.pem"), given.key(), StandardCopyOption.REPLACE_EXISTING);
            served.refresh(_ -> {});
            assertThat(health("https" + address, PinnedCertificates.fingerprint(other))
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    private static HttpResponse<String> health(String url, String fingerprint)
            throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newBuilder()
                .sslContext(PinnedCertificates.trusting(fingerprint::equals))
                .build()) {
            return client.send(
                    HttpRequest.newBuilder(URI.create(url + "/healthz")).build(), HttpResponse.BodyHandlers.ofString());
        }
    }
}
