package io.o2lake.gateway.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpStatus;
import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.gateway.sql.Partial;
import io.o2lake.gateway.sql.QueryFailedException;
import io.o2lake.http.ApiException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A failure in the form and with the codes that OpenObserve's clients know. */
record SearchError(HttpStatus status, int code, String message, String detail) {

    private static final Logger log = Logger.get(SearchError.class);
    private static final int BAD_SQL = 20001;
    private static final int EXECUTION = 20008;
    private static final int CANCELLED = 20009;
    private static final int SERVER = 10001;

    static SearchError of(Throwable failure) {
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        return switch (failure) {
            case QueryFailedException failed -> ofQuery(failed);
            case IllegalArgumentException _ -> new SearchError(HttpStatus.BAD_REQUEST, BAD_SQL, message, "");
            case StackOverflowError _ ->
                new SearchError(HttpStatus.BAD_REQUEST, BAD_SQL, "The SQL is nested too deeply", "");
            case ApiException refusal ->
                new SearchError(refusal.status(), refusal.status().code(), message, "");
            case UncheckedIOException wrapped -> of(requireNonNull(wrapped.getCause()));
            case IOException _, CatalogException _ ->
                new SearchError(HttpStatus.SERVICE_UNAVAILABLE, SERVER, message, "");
            default -> {
                log.error(failure, "Failed to search");
                yield new SearchError(
                        HttpStatus.INTERNAL_SERVER_ERROR, SERVER, "Internal error: see the server's log", "");
            }
        };
    }

    private static SearchError ofQuery(QueryFailedException failure) {
        ApiException refusal = failure.toRefusal();
        String name = failure.errorName();
        String message = Partial.forHttpCallers(failure.messageWithoutPosition());
        return switch (name) {
            case "SYNTAX_ERROR" -> new SearchError(HttpStatus.BAD_REQUEST, BAD_SQL, message, name);
            case "TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND" -> new SearchError(HttpStatus.BAD_REQUEST, 20002, message, name);
            case "COLUMN_NOT_FOUND" -> new SearchError(HttpStatus.BAD_REQUEST, 20004, message, name);
            case "FUNCTION_NOT_FOUND" -> new SearchError(HttpStatus.BAD_REQUEST, 20005, message, name);
            case "EXCEEDED_TIME_LIMIT" -> new SearchError(HttpStatus.REQUEST_TIMEOUT, 20010, message, name);
            case "USER_CANCELED", "ADMINISTRATIVELY_KILLED", "QUERY_QUEUE_FULL" ->
                new SearchError(HttpStatus.TOO_MANY_REQUESTS, CANCELLED, message, name);
            default ->
                new SearchError(refusal.status(), refusal.status().isServerError() ? SERVER : EXECUTION, message, name);
        };
    }

    boolean isCancellation() {
        return code == CANCELLED;
    }

    ObjectNode toJson() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("code", code)
                .put("message", message)
                .put("error_detail", detail);
    }
}
