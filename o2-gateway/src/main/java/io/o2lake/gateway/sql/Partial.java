package io.o2lake.gateway.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * An answer that may go without the unpublished rows of an ingester.
 *
 * @param missing the failure that a whole answer met, which names the ingester
 */
public record Partial<T>(T answer, Optional<String> missing) {
    public interface Question<T> {
        T ask(SqlClient.Session session) throws IOException;
    }

    /** Only by trying for all rows can a reply tell whether any are missing. {@code mayGoWithout} is asked if some are. */
    public static <T> Partial<T> ask(SqlClient.Session session, BooleanSupplier mayGoWithout, Question<T> question)
            throws IOException {
        try {
            return new Partial<>(question.ask(session), Optional.empty());
        } catch (QueryFailedException e) {
            if (!e.errorName().equals("O2_INGESTER_UNREACHABLE") || !mayGoWithout.getAsBoolean()) {
                throw e;
            }
            return new Partial<>(
                    question.ask(session.with("openobserve.allow_partial_results", "true")),
                    Optional.of(forHttpCallers(e.toRefusal().getMessage())));
        }
    }

    /** Trino's message offers a session property as the way out. */
    public static String forHttpCallers(String message) {
        return message.replaceFirst("SET SESSION \\S+ = true", "send is_partial as true");
    }

    /** Says in a reply what is missing from it, as OpenObserve's clients expect. */
    public static ObjectNode mark(ObjectNode reply, List<String> missing) {
        reply.put("is_partial", !missing.isEmpty());
        if (!missing.isEmpty()) {
            missing.forEach(reply.putArray("function_error")::add);
        }
        return reply;
    }
}
