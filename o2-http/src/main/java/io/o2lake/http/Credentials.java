package io.o2lake.http;

import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Tokens;
import java.util.Base64;
import java.util.Optional;

/**
 * Where a request may carry its credentials. Except in {@link #BASIC} and {@link #SESSION}, the value is a token, or
 * {@code user:secret} in base64.
 */
public enum Credentials {
    /** The web page's cookie and key, which {@link Sessions} reads. */
    SESSION,
    BASIC,
    BEARER,
    /** {@code Authorization: Splunk …} */
    SPLUNK,
    /** {@code Authorization: ApiKey …}, as Elasticsearch's clients send it. */
    ELASTIC_API_KEY,
    /** The header {@code X-Amz-Firehose-Access-Key}. */
    FIREHOSE_ACCESS_KEY,
    /** The query parameter {@code API-Key}. */
    QUERY_API_KEY;

    /** @param user is empty beside a token that came alone */
    record Offer(String user, String secret) {
        @Override
        public String toString() {
            return "credentials";
        }
    }

    Optional<Offer> read(ServiceRequestContext context) {
        RequestHeaders headers = context.request().headers();
        String value = switch (this) {
            case SESSION -> "";
            case BASIC -> authorization(headers, "Basic ");
            case BEARER -> authorization(headers, "Bearer ");
            case SPLUNK -> authorization(headers, "Splunk ");
            case ELASTIC_API_KEY -> authorization(headers, "ApiKey ");
            case FIREHOSE_ACCESS_KEY -> headers.get("x-amz-firehose-access-key", "");
            // A plus sign of base64 that nobody escaped arrives as a space.
            case QUERY_API_KEY -> context.queryParams().get("API-Key", "").replace(' ', '+');
        };
        return value.isBlank() ? Optional.empty() : Optional.of(parse(value.strip()));
    }

    private static String authorization(RequestHeaders headers, String scheme) {
        String header = headers.get(HttpHeaderNames.AUTHORIZATION, "");
        return header.regionMatches(true, 0, scheme, 0, scheme.length()) ? header.substring(scheme.length()) : "";
    }

    private static Offer parse(String value) {
        if (Tokens.isToken(value)) {
            return new Offer("", value);
        }
        try {
            String text = Passwords.decode(Base64.getDecoder().decode(value));
            int colon = text.indexOf(':');
            if (colon >= 0) {
                return new Offer(text.substring(0, colon), text.substring(colon + 1));
            }
        } catch (IllegalArgumentException _) {
            // Refused below.
        }
        throw new ApiException(
                HttpStatus.UNAUTHORIZED,
                "Authentication failed: the credentials are neither a token nor user:password in base64");
    }
}
