package io.o2lake.gateway.sql;

import static java.util.Objects.requireNonNullElse;

import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.http.ApiException;
import io.trino.client.QueryError;
import java.io.IOException;

/** Trino's own verdict on a query. Any other {@link IOException} of a query says that Trino could not be asked. */
public final class QueryFailedException extends IOException {
    private static final long serialVersionUID = 1;

    private final String errorName;
    private final String errorType;

    QueryFailedException(QueryError error) {
        super(error.getMessage());
        this.errorName = error.getErrorName();
        this.errorType = error.getErrorType();
    }

    /** Trino's name for the fault. */
    public String errorName() {
        return errorName;
    }

    /** For a query that was translated: a position in the translation tells its author nothing. */
    public String messageWithoutPosition() {
        return requireNonNullElse(getMessage(), errorName).replaceFirst("^line \\d+:\\d+: ", "");
    }

    /** The answer to an HTTP call that needed the query. */
    public ApiException toRefusal() {
        HttpStatus status = switch (errorName) {
            case "PERMISSION_DENIED" -> HttpStatus.FORBIDDEN;
            case "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND" -> HttpStatus.NOT_FOUND;
            case "QUERY_QUEUE_FULL" -> HttpStatus.TOO_MANY_REQUESTS;
            // The same query would meet the same limit again.
            default ->
                errorType.equals("USER_ERROR") || errorName.startsWith("EXCEEDED_")
                        ? HttpStatus.BAD_REQUEST
                        : HttpStatus.SERVICE_UNAVAILABLE;
        };
        return new ApiException(status, requireNonNullElse(getMessage(), errorName));
    }
}
