package io.o2lake.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.airlift.log.Logger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;

/** The certificate that a port serves now. It follows its files, but only to a pair that can be used. */
public final class ServedCertificate {
    /** How often a node calls {@link #refresh}. */
    public static final Duration REFRESH_INTERVAL = Duration.ofSeconds(2);

    private static final Logger log = Logger.get(ServedCertificate.class);

    public interface Listener {
        void beforeServing(KeyStore.PrivateKeyEntry renewed) throws IOException;
    }

    private final ServerCertificate files;
    private volatile KeyStore.PrivateKeyEntry current;
    private String currentPem;

    public ServedCertificate(ServerCertificate files) throws IOException {
        this.files = files;
        this.currentPem = readPem();
        this.current = files.load();
    }

    private String readPem() throws IOException {
        return Files.readString(files.certificate(), ISO_8859_1);
    }

    public Path file() {
        return files.certificate();
    }

    public KeyStore.PrivateKeyEntry current() {
        return current;
    }

    /** If it throws, as it does while only one of the two files is replaced, the old certificate stays. */
    public synchronized void refresh(Listener listener) throws IOException {
        String pem = readPem();
        if (pem.equals(currentPem)) {
            return;
        }
        KeyStore.PrivateKeyEntry renewed = files.load();
        X509Certificate certificate = (X509Certificate) renewed.getCertificate();
        try {
            certificate.checkValidity();
        } catch (GeneralSecurityException e) {
            throw new IOException("%s is not valid now: %s".formatted(file(), e.getMessage()), e);
        }
        listener.beforeServing(renewed);
        current = renewed;
        currentPem = pem;
        log.info(
                "Serving the renewed %s, which is valid until %s",
                file(), certificate.getNotAfter().toInstant());
    }
}
