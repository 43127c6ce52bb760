package io.o2lake.host;

import io.o2lake.catalog.Authenticator;
import io.trino.spi.Plugin;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.BasicPrincipal;
import io.trino.spi.security.PasswordAuthenticator;
import io.trino.spi.security.PasswordAuthenticatorFactory;
import java.util.List;
import java.util.Map;

/** Gives the SQL port the same users and passwords as the HTTP port. */
record SignInPlugin(Authenticator authenticator) implements Plugin, PasswordAuthenticatorFactory {
    static final String NAME = "o2";

    @Override
    public Iterable<PasswordAuthenticatorFactory> getPasswordAuthenticatorFactories() {
        return List.of(this);
    }

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public PasswordAuthenticator create(Map<String, String> config) {
        // The name stays as the client spelled it, or Trino would take the session's user for an impersonation.
        return (user, password) -> authenticator
                .authenticate(user, password)
                .map(_ -> new BasicPrincipal(user))
                .orElseThrow(() -> new AccessDeniedException("the user or password is wrong"));
    }
}
