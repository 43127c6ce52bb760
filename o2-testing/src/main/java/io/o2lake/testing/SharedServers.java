package io.o2lake.testing;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a parameter of this type, whose servers start when first asked for and stop after the last test. A test
 * that stops one must start it again.
 */
public final class SharedServers implements AutoCloseable {
    private @Nullable TestingPostgres postgres;
    private @Nullable TestingS3 s3;

    private SharedServers() {}

    public synchronized TestingPostgres postgres() throws IOException, InterruptedException {
        if (postgres == null) {
            postgres = new TestingPostgres();
        }
        return postgres;
    }

    public synchronized TestingS3 s3() throws IOException, InterruptedException {
        if (s3 == null) {
            s3 = new TestingS3();
        }
        return s3;
    }

    @Override
    public synchronized void close() throws IOException {
        try (TestingPostgres _ = postgres;
                TestingS3 _ = s3) {}
    }

    public static final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SharedServers.class;
        }

        @Override
        public SharedServers resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(SharedServers.class, _ -> new SharedServers(), SharedServers.class);
        }
    }
}
