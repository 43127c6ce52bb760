package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.linecorp.armeria.common.Cookie;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.Tokens;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The web page's sessions, which any node can check and none stores.
 *
 * <p>A browser gives a cookie to every port of a host, and adds it to requests that pages on those ports make. So the
 * page also makes up a key, keeps it where only its own origin can read it, and sends it in a header, which no other
 * origin may set. The cookie is signed for that key and for the account's current secret, and is worthless without either.
 */
public final class Sessions {
    static final String KEY_HEADER = "o2-session-key";

    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final int MIN_KEY_LENGTH = 32;
    private static final Pattern COOKIE = Pattern.compile("((?:\\p{XDigit}{2}){1,2000}+)_(.+)");
    // A session cannot start another, or it would never end.
    private static final Guard SIGN_IN = new Guard(Right.SIGN_IN, List.of(Credentials.BASIC), List.of(), Guard.JSON);

    private final Authenticator authenticator;
    private final ClusterTokens tokens;

    public Sessions(Authenticator authenticator, ClusterTokens tokens) {
        this.authenticator = authenticator;
        this.tokens = tokens;
    }

    /** Adds the routes that start and end a session, and has every guarded route take one. */
    public void register(Routes routes) {
        routes.accept(this);
        routes.add(HttpMethod.POST, "/auth/session", SIGN_IN, context -> start(routes, context));
        routes.addOpen(
                HttpMethod.DELETE,
                "/auth/session",
                context -> CompletableFuture.completedFuture(
                        withCookie(Replies.ok("The session is ended"), context, "", Duration.ZERO)));
    }

    static boolean isFromPage(ServiceRequestContext context) {
        return context.request().headers().contains(KEY_HEADER);
    }

    private CompletableFuture<HttpResponse> start(Routes routes, ServiceRequestContext context) {
        String keyHash = keyHash(context);
        Principal principal = Caller.of(context).principal();
        if (principal.scope() == Principal.Scope.INGEST) {
            throw new ApiException(HttpStatus.FORBIDDEN, Gate.ONLY_INGEST);
        }
        String name = principal.name();
        String subject =
                subject(keyHash, name, authenticator.directory().roster()).orElseThrow(Sessions::ended);
        String cookie = HexFormat.of().formatHex(name.getBytes(UTF_8)) + "_" + tokens.issue(subject, LIFETIME);
        // The password may have changed while it was checked, and the cookie would then be signed for the new one.
        return routes.admit(context, SIGN_IN)
                .thenApply(_ -> withCookie(
                        Replies.json(HttpStatus.OK, Replies.body(HttpStatus.OK).put("user", name)),
                        context,
                        cookie,
                        LIFETIME));
    }

    /** Never blocks. It refuses with a 401. */
    CompletableFuture<Principal> check(ServiceRequestContext context) {
        String keyHash = keyHash(context);
        Matcher cookie = context.request().headers().cookies().stream()
                .filter(sent -> sent.name().equals(cookieName(keyHash)))
                .map(sent -> COOKIE.matcher(sent.value()))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(Sessions::ended);
        String name = new String(HexFormat.of().parseHex(cookie.group(1)), UTF_8);
        Function<Roster, Optional<Principal>> owner = roster -> subject(keyHash, name, roster)
                .filter(subject -> tokens.isValid(cookie.group(2), subject))
                .map(_ -> roster.principal(name));
        Directory directory = authenticator.directory();
        // The node that started the session may know of a password that this one has yet to read.
        return owner.apply(directory.roster())
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> directory
                        .recheck()
                        .thenApply(later -> owner.apply(later).orElseThrow(Sessions::ended)));
    }

    private Optional<String> subject(String keyHash, String name, Roster roster) {
        return authenticator.secretHash(roster, name).map(secret -> String.join(" ", "session", keyHash, secret, name));
    }

    private static String keyHash(ServiceRequestContext context) {
        String key = context.request().headers().get(KEY_HEADER, "");
        if (key.length() < MIN_KEY_LENGTH) {
            throw new ApiException(
                    HttpStatus.BAD_REQUEST,
                    "A session needs the header %s, with at least %s random characters"
                            .formatted(KEY_HEADER, MIN_KEY_LENGTH));
        }
        return Tokens.hash(key);
    }

    /** Servers on two ports of a host would otherwise replace each other's cookie. */
    private static String cookieName(String keyHash) {
        return "o2_session_" + keyHash.substring(0, 8);
    }

    private static HttpResponse withCookie(
            HttpResponse reply, ServiceRequestContext context, String value, Duration age) {
        // Behind a proxy that ends TLS, only the browser knows of it.
        boolean secure = context.sessionProtocol().isTls()
                || context.request().headers().get(HttpHeaderNames.ORIGIN, "").startsWith("https:");
        Cookie cookie = Cookie.secureBuilder(cookieName(keyHash(context)), value)
                .path("/")
                .maxAge(age.toSeconds())
                .httpOnly(true)
                .sameSite("Strict")
                .secure(secure)
                .build();
        return reply.mapHeaders(headers -> headers.toBuilder().cookie(cookie).build());
    }

    private static ApiException ended() {
        return new ApiException(HttpStatus.UNAUTHORIZED, "The session has ended: sign in again");
    }
}
