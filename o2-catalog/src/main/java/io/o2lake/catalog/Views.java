package io.o2lake.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** SQL views, whose definitions are the connector's business. A view and a stream never have one name. */
public final class Views {
    public static final int MAX_VIEWS = 10_000;

    private final Database database;

    Views(Database database) {
        this.database = database;
    }

    /** Definitions by name. */
    public Map<String, String> list(String schema) {
        return ImmutableMap.copyOf(database.list(
                row -> Map.entry(row.getString(1), row.getString(2)),
                "SELECT name, definition FROM views WHERE schema_name = ? ORDER BY name",
                schema));
    }

    public Optional<String> find(String schema, String name) {
        return database.find(
                row -> row.getString(1),
                "SELECT definition FROM views WHERE schema_name = ? AND name = ?",
                schema,
                name);
    }

    /** False if a stream has the name, or a view that is not to be replaced. */
    public boolean create(StreamName name, String definition, boolean replace) {
        return database.commitIf(handle -> {
            boolean free = lockIfFree(handle, name);
            if (replace && exists(handle, name)) {
                return change(handle, "definition = ?", name, definition);
            }
            if (handle.select("SELECT count(*) FROM views WHERE schema_name = ?", name.schema())
                            .mapTo(int.class)
                            .one()
                    >= MAX_VIEWS) {
                throw new LimitExceededException(
                        "Schema %s has reached the limit of %s views".formatted(name.schema(), MAX_VIEWS));
            }
            return free
                    && 1
                            == handle.execute(
                                    "INSERT INTO views VALUES (?, ?, ?)", name.schema(), name.name(), definition);
        });
    }

    /** False if the new name is taken, or there is no such view. */
    public boolean rename(StreamName name, StreamName target) {
        return database.commitIf(handle -> lockIfFree(handle, target)
                && change(handle, "schema_name = ?, name = ?", name, target.schema(), target.name()));
    }

    public boolean drop(StreamName name) {
        return 1 == database.update("DELETE FROM views WHERE schema_name = ? AND name = ?", name.schema(), name.name());
    }

    private static boolean change(Handle handle, String changes, StreamName name, Object... arguments) {
        return 1
                == handle.execute(
                        "UPDATE views SET " + changes + " WHERE schema_name = ? AND name = ?",
                        ObjectArrays.concat(arguments, new Object[] {name.schema(), name.name()}, Object.class));
    }

    private static boolean lockIfFree(Handle handle, StreamName name) {
        Streams.lockOrganization(handle, name.org());
        return !exists(handle, name) && Streams.find(handle, name).isEmpty();
    }

    static boolean exists(Handle handle, StreamName name) {
        return handle.select("SELECT 1 FROM views WHERE schema_name = ? AND name = ?", name.schema(), name.name())
                .mapTo(int.class)
                .findOne()
                .isPresent();
    }
}
