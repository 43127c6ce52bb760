package io.o2lake.http;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.AssertTrue;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public class HttpConfig {
    private boolean tlsEnabled;
    private @Nullable Path certificate;
    private @Nullable Path key;

    public boolean isTlsEnabled() {
        return tlsEnabled;
    }

    @Config("http.tls.enabled")
    @ConfigDescription("Whether the HTTP and gRPC ports speak TLS, and nothing else")
    public HttpConfig setTlsEnabled(boolean tlsEnabled) {
        this.tlsEnabled = tlsEnabled;
        return this;
    }

    public Optional<Path> getCertificate() {
        return Optional.ofNullable(certificate);
    }

    @Config("http.tls.certificate")
    @ConfigDescription("PEM certificate chain of those ports; unset, the server makes its own")
    public HttpConfig setCertificate(@Nullable Path certificate) {
        this.certificate = certificate;
        return this;
    }

    public Optional<Path> getKey() {
        return Optional.ofNullable(key);
    }

    @Config("http.tls.key")
    @ConfigDescription("Unencrypted PEM private key of that certificate")
    public HttpConfig setKey(@Nullable Path key) {
        this.key = key;
        return this;
    }

    @AssertTrue(message = "http.tls.certificate and http.tls.key go together")
    public boolean isCertificateComplete() {
        return (certificate == null) == (key == null);
    }

    @AssertTrue(message = "http.tls.certificate needs http.tls.enabled=true")
    public boolean isCertificateUsed() {
        return certificate == null || tlsEnabled;
    }
}
