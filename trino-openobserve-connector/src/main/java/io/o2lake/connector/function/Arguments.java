package io.o2lake.connector.function;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;

final class Arguments {
    private Arguments() {}

    static TrinoException invalid(String message) {
        return new TrinoException(StandardErrorCode.INVALID_FUNCTION_ARGUMENT, message);
    }
}
