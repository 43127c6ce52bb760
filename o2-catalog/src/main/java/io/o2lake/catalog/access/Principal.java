package io.o2lake.catalog.access;

import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import java.util.Map;
import java.util.Optional;

/**
 * Whoever signed in, with the rights that they had at that moment.
 *
 * @param grants by organization
 */
public record Principal(String name, Scope scope, Map<String, Grant> grants) {

    /** How far the credentials reach. */
    public enum Scope {
        ROOT,
        ACCOUNT,
        /** An ingest token or a passcode, which can do nothing else whatever its owner's role. */
        INGEST
    }

    public static Principal root(String name) {
        return new Principal(name, Scope.ROOT, Map.of());
    }

    public boolean isRoot() {
        return scope == Scope.ROOT;
    }

    /** Whether the right holds for the organization, or at least for some of its streams. */
    public boolean may(Right right, String org) {
        if (isRoot() || right == Right.SIGN_IN) {
            return true;
        }
        Grant grant = grants.get(org);
        return grant != null
                && (scope == Scope.ACCOUNT || right == Right.INGEST)
                && (right == Right.MEMBER || grant.role().has(right));
    }

    public boolean may(Right right, StreamName stream) {
        // To change the stream of all samples is to change every metric.
        Grant grant = grants.get(stream.org());
        return may(right, stream.org(), stream.name())
                && (!stream.holdsSamples() || grant == null || grant.streams().coversAll());
    }

    private boolean may(Right right, String org, String stream) {
        Grant grant = grants.get(org);
        return isRoot() || (grant != null && may(right, org) && grant.streams().covers(stream));
    }

    public boolean mayQuery() {
        return isRoot() || grants.keySet().stream().anyMatch(org -> may(Right.READ, org));
    }

    public boolean mayReadSchema(String schema) {
        return may(Right.READ, StreamType.organizationOf(schema));
    }

    /** A table such as {@code app$files} goes by its stream. */
    public boolean mayReadTable(String schema, String table) {
        int dollar = table.indexOf('$');
        return may(Right.READ, StreamType.organizationOf(schema), dollar < 0 ? table : table.substring(0, dollar));
    }

    /** The organization that a call means when it names none. */
    public Optional<String> homeOrganization() {
        if (isRoot()) {
            return Optional.of("default");
        }
        return grants.size() == 1 ? grants.keySet().stream().findFirst() : Optional.empty();
    }
}
