package io.o2lake.gateway.dialect;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that one SELECT can see, and what its translation has met. */
final class Scope {
    private final @Nullable Scope outer;
    private final Map<String, Columns> relations = new LinkedHashMap<>();
    private final Map<String, Columns> namedQueries = new HashMap<>();

    boolean hasAggregate;
    /** Whether it has a window or a subquery, by which a row of the result can depend on rows of any time. */
    boolean looksAround;

    Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    void add(String alias, Columns columns) {
        relations.put(alias, columns);
    }

    void define(String name, Columns columns) {
        namedQueries.put(name, columns);
    }

    Optional<Columns> namedQuery(String name) {
        return Optional.ofNullable(namedQueries.get(name))
                .or(() -> outer == null ? Optional.empty() : outer.namedQuery(name));
    }

    /** Of one relation, or of all. */
    Stream<Columns> relations(Optional<String> alias) {
        return alias.isPresent() ? Stream.ofNullable(relations.get(alias.get())) : relations.values().stream();
    }

    Optional<Value> find(Optional<String> alias, String name) {
        return relations(alias)
                .flatMap(columns -> Stream.ofNullable(columns.all().get(name)))
                .findFirst()
                .or(() -> outer == null ? Optional.empty() : outer.find(alias, name));
    }
}
