package io.o2lake.host;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.x500.X500Principal;

/** A port's certificate and key, as PEM files. Clients can trust the first. */
public record ServerCertificate(Path certificate, Path key) {
    private static final int VALID_DAYS = 3650;
    // dNSName and iPAddress, in RFC 5280.
    private static final Set<Object> HOST_NAME_TYPES = Set.of(2, 7);

    /**
     * The operator's certificate, or else our own, which is made anew only when it no longer serves.
     *
     * @param hosts the names and addresses by which clients reach the server; if there are none, the machine's
     */
    public static ServerCertificate prepare(
            Optional<Path> certificate, Optional<Path> key, Path folder, InetAddress bind, List<String> hosts)
            throws IOException {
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
                    || !serves((X509Certificate) own.load().getCertificate(), bind, hosts)) {
                own.generate(bind, hosts);
            }
            return own;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot make a certificate: " + e.getMessage(), e);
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

    /** The first of the chain in a PEM file. */
    public static X509Certificate read(Path file) throws IOException {
        try {
            return PemReader.readCertificateChain(file.toFile()).stream()
                    .findFirst()
                    .orElseThrow(() -> new IOException(file + " holds no certificate"));
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot read %s: %s".formatted(file, e.getMessage()), e);
        }
    }

    public static String pem(X509Certificate certificate) throws IOException {
        try {
            return PemWriter.writeCertificate(certificate);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** The host names and addresses that a certificate is good for, as it lists them. */
    public static List<String> names(X509Certificate certificate) throws IOException {
        try {
            return requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of()).stream()
                    .filter(name -> HOST_NAME_TYPES.contains(name.getFirst()))
                    .map(name -> canonical(name.get(1).toString()))
                    .toList();
        } catch (GeneralSecurityException e) {
            throw new IOException("The certificate's names cannot be read: " + e.getMessage(), e);
        }
    }

    public static boolean covers(X509Certificate certificate, String host) throws IOException {
        String name = canonical(host);
        List<String> names = names(certificate);
        return names.contains(name) || names.contains(name.replaceFirst("^[^.]+\\.", "*."));
    }

    private static String canonical(String host) {
        return InetAddresses.isInetAddress(host)
                ? InetAddresses.toAddrString(InetAddresses.forString(host))
                : host.toLowerCase(Locale.ROOT);
    }

    /** A container gets another name at each start, which must not cost its clients their trust. */
    private static boolean serves(X509Certificate certificate, InetAddress bind, List<String> hosts)
            throws IOException {
        List<String> needed =
                hosts.isEmpty() ? List.of(bind.isAnyLocalAddress() ? hostName() : bind.getHostAddress()) : hosts;
        return certificate.getNotAfter().toInstant().isAfter(Instant.now())
                && names(certificate).containsAll(Lists.transform(needed, ServerCertificate::canonical));
    }

    private void generate(InetAddress bind, List<String> hosts) throws IOException, GeneralSecurityException {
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
                .setNotAfter(now.plus(VALID_DAYS, ChronoUnit.DAYS));
        Set<String> names = new LinkedHashSet<>(hosts);
        names.addAll(List.of("localhost", "127.0.0.1", "::1"));
        if (!bind.isAnyLocalAddress()) {
            names.add(InetAddresses.toAddrString(bind));
        } else if (hosts.isEmpty()) {
            names.add(hostName());
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                    .forEach(address -> names.add(address.getHostAddress().replaceFirst("%.*", "")));
        }
        for (String host : names) {
            if (InetAddresses.isInetAddress(host)) {
                builder.addSanIpAddress(InetAddresses.forString(host));
            } else {
                builder.addSanDnsName(canonical(host));
            }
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
