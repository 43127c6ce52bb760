package io.o2lake.lake.publish;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.airlift.log.Logger;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.Companion;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Statements;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.Lake;
import io.o2lake.lake.store.ObjectStore;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The rows of one INSERT or CREATE TABLE AS, which any number of {@link InsertWriter}s write and one transaction
 * publishes. From before its first file until it is published or cleaned up, the store has a marker by which a recovery
 * leaves its files out.
 *
 * @param stream as the statement saw it
 * @param creates whether the stream is not in the catalog until then
 */
public record Insertion(String id, StreamSchema stream, boolean creates) {
    private static final Logger log = Logger.get(Insertion.class);
    private static final String MARKERS = "meta/inserts";
    private static final String SOURCE_PREFIX = "insert:";
    private static final Pattern OF_RULE = Pattern.compile("rule-(\\w+)-(\\d+)-.+");

    /** @param columns the types that the files' values need */
    public record Written(List<LakeFile> files, Map<String, ColumnType> columns) {}

    public static Insertion begin(StreamSchema stream, boolean creates) {
        return new Insertion(UUID.randomUUID().toString(), stream, creates);
    }

    /** The files' footers will tell a restored catalog that the rule has written its rows up to then. */
    public static Insertion ofRule(StreamSchema stream, String ruleId, Instant doneThrough) {
        return new Insertion(
                "rule-%s-%s-%s".formatted(ruleId, doneThrough.toEpochMilli(), UUID.randomUUID()), stream, false);
    }

    /** Takes the ids of statements that were published. */
    public static void restoreCheckpoints(Catalog catalog, Stream<String> ids) {
        ids.map(OF_RULE::matcher)
                .filter(Matcher::matches)
                .collect(toMap(parts -> parts.group(1), parts -> Long.parseLong(parts.group(2)), Math::max))
                .forEach((rule, millis) -> catalog.rules().skipTo(rule, Instant.ofEpochMilli(millis)));
    }

    void mark(ObjectStore store) throws IOException {
        store.put(MARKERS + "/" + id, new byte[0]);
    }

    /** Stands where a WAL's range does. No two ordinals of a stream are equal, so no two of these overlap. */
    FileOrigin.Flush flush(long ordinal) {
        return new FileOrigin.Flush(ordinal, SOURCE_PREFIX + id, ordinal - 1, ordinal);
    }

    /** The id of the statement that a flush is a part of, if its rows came from no WAL. */
    public static Optional<String> of(FileOrigin.Flush flush) {
        return Optional.of(flush.walId())
                .filter(source -> source.startsWith(SOURCE_PREFIX))
                .map(source -> source.substring(SOURCE_PREFIX.length()));
    }

    /** The statements that the store shows as unpublished. */
    public static Set<String> marked(ObjectStore store) throws IOException {
        return store.list(MARKERS).keySet().stream()
                .map(key -> key.substring(MARKERS.length() + 1))
                .collect(toSet());
    }

    /** After an exception, all of the rows are published or none. */
    public Statements.Outcome publish(Lake lake, List<Written> parts, Companion companion) {
        UnaryOperator<StreamSchema> widening = schema ->
                parts.stream().map(Written::columns).reduce(schema, StreamSchema::widened, (_, later) -> later);
        StreamSchema widened =
                creates ? widening.apply(stream) : lake.catalog().streams().update(stream.id(), widening);
        Statements.Outcome outcome = lake.catalog()
                .statements()
                .publish(
                        id,
                        widened,
                        creates,
                        parts.stream().flatMap(part -> part.files().stream()).toList(),
                        companion);
        if (outcome == Statements.Outcome.PUBLISHED) {
            try {
                forget(lake, id);
            } catch (IOException | CatalogException e) {
                log.warn("The store will learn later that rows of %s are published: %s", stream.name(), e.getMessage());
            }
        }
        return outcome;
    }

    /** For a statement that has no unpublished file in the store. */
    public static void forget(Lake lake, String id) throws IOException {
        List<String> marker = List.of(MARKERS + "/" + id);
        lake.store().delete(marker);
        lake.catalog().statements().forget(id);
    }
}
