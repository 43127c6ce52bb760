package io.o2lake.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.catalog.access.AccessException;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.ApiException;
import io.o2lake.http.Guard;
import io.o2lake.http.Routes;
import java.util.function.Function;

/** What the management routes share. */
public final class Calls {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    private Calls() {}

    /** The handler refuses bad input with an {@link IllegalArgumentException}. */
    public static void add(Routes routes, HttpMethod method, String path, Right right, Routes.BlockingHandler handler) {
        add(routes, method, path, Guard.needing(right), handler);
    }

    public static void add(Routes routes, HttpMethod method, String path, Guard guard, Routes.BlockingHandler handler) {
        routes.addBlocking(method, path, guard, (context, body) -> {
            try {
                return handler.handle(context, body);
            } catch (IllegalArgumentException e) {
                throw new ApiException(HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
            } catch (AccessException e) {
                HttpStatus status = switch (e.reason()) {
                    case NOT_FOUND -> HttpStatus.NOT_FOUND;
                    case TAKEN -> HttpStatus.CONFLICT;
                    case FORBIDDEN -> HttpStatus.FORBIDDEN;
                };
                throw new ApiException(status, String.valueOf(e.getMessage()));
            }
        });
    }

    public static JsonNode parse(byte[] body) {
        return parse(body, JsonProcessingException::getOriginalMessage);
    }

    /** For a body that may hold a password, which the parser's own message could quote. */
    public static JsonNode parsePrivate(byte[] body) {
        return parse(
                body,
                e -> e.getLocation() == null
                        ? "it is past a limit"
                        : "see line %s, column %s"
                                .formatted(
                                        e.getLocation().getLineNr(),
                                        e.getLocation().getColumnNr()));
    }

    private static JsonNode parse(byte[] body, Function<JsonProcessingException, String> describe) {
        try {
            return JSON.readTree(CharMatcher.is('\uFEFF').trimLeadingFrom(new String(body, UTF_8)));
        } catch (JsonProcessingException e) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "The body is not valid JSON: " + describe.apply(e));
        }
    }
}
