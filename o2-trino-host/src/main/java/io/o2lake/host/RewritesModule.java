package io.o2lake.host;

import com.google.inject.AbstractModule;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import io.trino.sql.rewrite.StatementRewrite;

/** The SQL that our server accepts beyond Trino's own. */
public final class RewritesModule extends AbstractModule {
    @Override
    protected void configure() {
        Multibinder.newSetBinder(binder(), StatementRewrite.Rewrite.class)
                .addBinding()
                .to(ShortFormRewrite.class)
                .in(Scopes.SINGLETON);
    }
}
