package io.o2lake.host;

import io.airlift.security.cert.CertificateBuilder;
import io.airlift.security.pem.PemReader;
import io.airlift.security.pem.PemWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** A port's certificate and key, as PEM files. Clients can trust the first. */
public record ServerCertificate(Path certificate, Path key) {
    private static final int VALID_DAYS = 3650;

    /** The operator's certificate, or else our own, which is made anew only when it no longer serves. */
    public static ServerCertificate prepare(
            Optional<Path> certificate, Optional<Path> key, Path folder, InetAddress bind) throws IOException {
        try {
            if (certificate.isPresent()) {
                ServerCertificate given =
                        new ServerCertificate(certificate.orElseThrow().toAbsolutePath(), key.orElseThrow());
                given.load();
                return given;
            }
            ServerCertificate own = new ServerCertificate(folder.resolve("certificate.pem"), folder.resolve("key.pem"));
            if (!Files.exists(own.certificate)
                    || !Files.exists(own.key)
                    || !serves((X509Certificate) own.load().getCertificate(), bind)) {
                own.generate(bind);
            }
            return own;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot make a certificate:  " + e.getMessage(), e);
        }
    }

    public KeyStore.PrivateKeyEntry load() throws IOException {
        try {
            return (KeyStore.PrivateKeyEntry)
                    PemReader.loadKeyStore(certificate.toFile(), key.toFile(), Optional.empty())
                            .getEntry("key", new KeyStore.PasswordProtection(new char[0]));
        } catch (GeneralSecurityException | IOException e) {
            throw new IOException("Cannot use %s and %s for TLS: %s".formatted(certificate, key, e.getMessage()), e);
        }
    }

    private static boolean serves(X509Certificate certificate, InetAddress bind)
            throws IOException, GeneralSecurityException {
        Set<Object> names = certificate.getSubjectAlternativeNames().stream()
                .map(name -> name.get(1))
                .collect(Collectors.toSet());
        return certificate.getNotAfter().toInstant().isAfter(Instant.now())
                && names.contains(bind.isAnyLocalAddress() ? hostName() : bind.getHostAddress());
    }

    private void generate(InetAddress bind) throws IOException, GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        X500Principal name = new X500Principal("CN=o2");
        Instant now = Instant.now();
        CertificateBuilder builder = CertificateBuilder.certificateBuilder()
                .setKeyPair(keys)
                .setSerialNumber(now.toEpochMilli())
                .setIssuer(name)
                .setSubject(name)
                .setNotBefore(now.minus(1, ChronoUnit.DAYS))
                .setNotAfter(now.plus(VALID_DAYS, ChronoUnit.DAYS))
                .addSanDnsName("localhost")
                .addSanIpAddresses(Stream.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"), bind)
                        .distinct()
                        .filter(address -> !address.isAnyLocalAddress())
                        .toList());
        if (bind.isAnyLocalAddress()) {
            builder.addSanDnsName(hostName())
                    .addSanIpAddresses(NetworkInterface.networkInterfaces()
                            .flatMap(NetworkInterface::inetAddresses)
                            .filter(address -> !address.isLoopbackAddress())
                            .toList());
        }
        // Without a certificate the next start begins again, so a crash cannot leave a pair that does not match.
        Files.deleteIfExists(certificate);
        PrivateFiles.write(key, PemWriter.writePrivateKey(keys.getPrivate()));
        PrivateFiles.write(certificate, PemWriter.writeCertificate(builder.buildSelfSigned()));
    }

    private static String hostName() throws IOException {
        return InetAddress.getLocalHost().getHostName();
    }
}
