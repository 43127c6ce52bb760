package io.o2lake.host.access;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import io.airlift.jaxrs.JaxrsBinder;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.access.Directory;
import io.o2lake.host.OtherCatalogs;
import io.trino.spi.Plugin;
import io.trino.spi.security.PasswordAuthenticatorFactory;
import io.trino.spi.security.SystemAccessControl;
import io.trino.spi.security.SystemAccessControlFactory;
import jakarta.servlet.Filter;
import java.util.List;
import java.util.Map;

/** Our sign-in and access control: a plugin, and a module for what no plugin can reach. */
public record AccessPlugin(Authenticator authenticator, ClusterTokens nodes, OtherCatalogs others)
        implements Plugin, Module {
    public static final String NAME = "o2";

    @Override
    public Iterable<PasswordAuthenticatorFactory> getPasswordAuthenticatorFactories() {
        return List.of(new SignIn(authenticator, nodes));
    }

    @Override
    public Iterable<SystemAccessControlFactory> getSystemAccessControlFactories() {
        return List.of(new SystemAccessControlFactory() {
            @Override
            public String getName() {
                return NAME;
            }

            @Override
            public SystemAccessControl create(Map<String, String> config, SystemAccessControlContext context) {
                return new TenantAccessControl(authenticator.directory(), others);
            }
        });
    }

    @Override
    public void configure(Binder binder) {
        Multibinder.newSetBinder(binder, Filter.class).addBinding().toInstance(SignIn.CLIENT_ADDRESS);
        binder.bind(Directory.class).toInstance(authenticator.directory());
        binder.bind(Revocations.class).asEagerSingleton();
        binder.bind(LostSchedulers.class).asEagerSingleton();
        JaxrsBinder.jaxrsBinder(binder).bindInstance(new WebUiFilter.Feature(authenticator.directory()));
    }
}
