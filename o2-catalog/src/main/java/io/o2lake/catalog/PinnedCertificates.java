package io.o2lake.catalog;

import com.google.common.hash.Hashing;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts a server by the very certificate that it is known to have, whoever signed it and whichever names it bears. So
 * nodes and commands need no authority, and work with an operator's certificate that names only a public address.
 */
public final class PinnedCertificates extends X509ExtendedTrustManager {
    private final Predicate<String> isKnown;

    public PinnedCertificates(Predicate<String> isKnown) {
        this.isKnown = isKnown;
    }

    /** {@code isKnown} is asked about a {@link #fingerprint} at each handshake. */
    public static SSLContext trusting(Predicate<String> isKnown) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new PinnedCertificates(isKnown)}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String fingerprint(Certificate certificate) {
        return Hashing.sha256()
                .hashBytes(certificate.getPublicKey().getEncoded())
                .toString();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (!isKnown.test(fingerprint(chain[0]))) {
            throw new CertificateException("its certificate is not that of a node of this lake");
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("clients do not sign in by certificate");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
