package io.o2lake.host;

import com.google.inject.AbstractModule;
import com.google.inject.Scopes;
import com.google.inject.matcher.Matchers;
import com.google.inject.multibindings.Multibinder;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.rewrite.StatementRewrite;

/** The SQL that our server accepts beyond Trino's own, and what it refuses sooner. */
public final class RewritesModule extends AbstractModule {
    @Override
    protected void configure() {
        Multibinder.newSetBinder(binder(), StatementRewrite.Rewrite.class)
                .addBinding()
                .to(ShortFormRewrite.class)
                .in(Scopes.SINGLETON);
        bindInterceptor(
                Matchers.only(SqlParser.class),
                method -> method.getName().equals("createStatement"),
                new NestingLimit());
    }
}
