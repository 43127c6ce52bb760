package io.o2lake.connector;

import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.lake.Lake;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import java.util.Optional;
import java.util.stream.Stream;

/** What the parts of {@link LakeMetadata}, one for each kind of statement, have in common. */
interface MetadataPart extends ConnectorMetadata {
    Lake lake();

    /** The name under which Trino shows this lake. */
    String catalogName();

    Principal principal(ConnectorSession session);

    /** The query's one snapshot of a stream, whoever asks. */
    Optional<Snapshot> snapshot(SchemaTableName name);

    default boolean sees(ConnectorSession session, SchemaTableName name) {
        return principal(session).mayReadTable(name.getSchemaName(), name.getTableName());
    }

    /** The given schema, or all that the user sees. */
    default Stream<String> schemas(ConnectorSession session, Optional<String> schema) {
        return schema.map(Stream::of).orElseGet(() -> listSchemaNames(session).stream());
    }

    /** The name of a stream or view that a statement changes, if the user has the right to. */
    default StreamName permitted(ConnectorSession session, Right right, SchemaTableName table) {
        StreamName name = LakeErrorCode.refusing(
                StandardErrorCode.INVALID_ARGUMENTS,
                () -> StreamName.ofTable(table.getSchemaName(), table.getTableName()));
        if (!principal(session).may(right, name)) {
            throw new AccessDeniedException("%s may not %s %s".formatted(session.getUser(), right.verb(), name));
        }
        if (name.type() == StreamType.METRICS) {
            throw new TrinoException(StandardErrorCode.NOT_SUPPORTED, "SQL only reads the schema of metrics");
        }
        return name;
    }

    default StreamSchema permitted(ConnectorSession session, Right right, ConnectorTableHandle table) {
        permitted(session, right, getTableName(session, table));
        return ((LakeTable) table).snapshot().schema();
    }

    /** The name of a new stream or view, which Trino leaves to a connector to find a schema for. */
    default StreamName creatable(ConnectorSession session, SchemaTableName table) {
        if (!schemaExists(session, table.getSchemaName())) {
            throw new SchemaNotFoundException(table.getSchemaName());
        }
        return permitted(session, Right.EDIT, table);
    }
}
