package io.o2lake.host.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.TooManyFailuresException;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.BasicPrincipal;
import io.trino.spi.security.Identity;
import io.trino.spi.security.PasswordAuthenticator;
import io.trino.spi.security.PasswordAuthenticatorFactory;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Gives the SQL port and Trino's web UI the same users, passwords and tokens as the HTTP port. */
record SignIn(Authenticator authenticator, ClusterTokens nodes)
        implements PasswordAuthenticatorFactory, PasswordAuthenticator {
    private static final ScopedValue<InetSocketAddress> CLIENT = ScopedValue.newInstance();

    /** Trino does not tell an authenticator who is calling, which the limit on failures goes by. */
    static final Filter CLIENT_ADDRESS = (request, response, chain) -> {
        InetSocketAddress client =
                new InetSocketAddress(InetAddress.ofLiteral(request.getRemoteAddr()), request.getRemotePort());
        try {
            ScopedValue.where(CLIENT, client).call(() -> {
                chain.doFilter(request, response);
                return true;
            });
        } catch (Exception e) {
            Throwables.throwIfInstanceOf(e, IOException.class);
            Throwables.throwIfUnchecked(e);
            throw new ServletException(e);
        }
    };

    @Override
    public String getName() {
        return AccessPlugin.NAME;
    }

    @Override
    public PasswordAuthenticator create(Map<String, String> config) {
        return this;
    }

    /** What SQL clients go through, and nodes that ask for a user. Trino has read their header as Latin-1. */
    @Override
    public Optional<Identity> createAuthenticatedIdentity(String user, String password) {
        String name = nodes.userOf(password)
                .orElseGet(() -> signIn(
                        Passwords.decode(user.getBytes(ISO_8859_1)), Passwords.decode(password.getBytes(ISO_8859_1))));
        return Optional.of(
                Identity.forUser(name).withPrincipal(new BasicPrincipal(name)).build());
    }

    /** What the web UI's form goes through. */
    @Override
    @SuppressWarnings("deprecation")
    public BasicPrincipal createAuthenticatedPrincipal(String user, @Nullable String password) {
        String name = signIn(user, requireNonNullElse(password, ""));
        return new BasicPrincipal(
                WebUiFilter.sessionName(name, authenticator.directory().roster()));
    }

    private String signIn(String user, String secret) {
        Principal principal;
        try {
            principal = authenticator
                    .authenticate(user, secret, CLIENT.get())
                    .join()
                    .orElseThrow(() -> new AccessDeniedException("the user, password or token is wrong"));
        } catch (CompletionException e) {
            throw e.getCause() instanceof TooManyFailuresException slowed
                    ? new AccessDeniedException(slowed.getMessage())
                    : e;
        }
        // From here on Trino knows only the name, which a passcode shares with its user.
        if (!principal.mayQuery()) {
            throw new AccessDeniedException("these credentials can only send records");
        }
        return principal.name();
    }
}
