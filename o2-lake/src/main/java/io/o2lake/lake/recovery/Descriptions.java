package io.o2lake.lake.recovery;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import io.airlift.json.JsonMapperProvider;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeRow;
import io.o2lake.catalog.LakeSettings;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.store.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies of the lake's and each stream's catalog row, as {@code meta/{lake or streams}/{id}/{version}.json}. They
 * follow the catalog, so the store never shows a deletion that did not happen. Safe for many processes.
 */
public final class Descriptions {
    private static final int FORMAT = 1;
    private static final String LAKE = "meta/lake";
    private static final String STREAMS = "meta/streams";
    private static final String EMPTIED = "meta/emptied";
    private static final String SUFFIX = ".json";
    private static final ObjectMapper JSON = new JsonMapperProvider().get();

    /** Flushes that were published, which their files no longer show once an erasure has removed those. */
    record Emptied(long streamId, Set<FileOrigin.Flush> flushes) {}

    private final Catalog catalog;
    private final ObjectStore store;

    public Descriptions(Lake lake) {
        this.catalog = lake.catalog();
        this.store = lake.store();
    }

    /** Ties a new catalog to an empty store, and refuses a pair that does not belong together. */
    public void attach() throws IOException {
        LakeRow.State state = catalog.lake().state();
        if (state == LakeRow.State.RESTORING) {
            throw new IOException("A restore into this catalog has not finished: run ./o2 restore again");
        }
        String ours = LAKE + "/" + catalog.lake().settings().id();
        // Files are looked for first: a node that starts beside this one describes the lake before it writes any.
        boolean hasFiles = state == LakeRow.State.NEW
                && store.list(LAKE).isEmpty()
                && !store.list(FileKey.ROOT).isEmpty();
        Set<String> found = newest(LAKE).keySet();
        if (found.contains(ours) || (state == LakeRow.State.NEW && found.isEmpty() && !hasFiles)) {
            describeLake();
        } else if (state == LakeRow.State.NEW) {
            throw new IOException(
                    "The catalog is new, but %s holds a lake: check catalog.url or, if its catalog is lost, run ./o2 restore or ./o2 recover"
                            .formatted(store));
        } else {
            throw new IOException("%s does not hold this catalog's lake: check store.url".formatted(store));
        }
    }

    /** Writes whatever the store lacks. */
    public void catchUp() throws IOException {
        describeLake();
        for (StreamRecord stream : catalog.streams().undescribed()) {
            describe(stream);
        }
    }

    private void describeLake() throws IOException {
        Optional<LakeSettings> lake = catalog.lake().undescribed();
        if (lake.isPresent()) {
            write(LAKE + "/" + lake.get().id(), lake.get().version(), lake.get());
            catalog.lake().markDescribed(lake.get());
        }
    }

    /** For a change that has happened whether or not the store can be told now. Gives the failure; a compactor then tells it later. */
    public Optional<String> tryDescribe(long streamId) {
        try {
            describe(catalog.streams().find(streamId).orElseThrow());
            return Optional.empty();
        } catch (IOException | CatalogException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    public void describe(StreamRecord stream) throws IOException {
        write(STREAMS + "/" + stream.schema().id(), stream.schema().version(), stream);
        catalog.streams().markDescribed(stream.schema());
    }

    public void describeEmptied(long streamId, String erasure, Set<FileOrigin.Flush> flushes) throws IOException {
        write(EMPTIED + "/" + erasure, 0, new Emptied(streamId, flushes));
    }

    List<Emptied> emptied() throws IOException {
        return read(EMPTIED, Emptied.class);
    }

    private void write(String folder, int version, Object row) throws IOException {
        String key = String.format(Locale.ROOT, "%s/%010d%s", folder, version, SUFFIX);
        store.put(key, JSON.writeValueAsBytes(ImmutableMap.of("format", FORMAT, "row", row)));
        store.delete(store.list(folder).headMap(key).keySet());
    }

    List<LakeSettings> lakes() throws IOException {
        return read(LAKE, LakeSettings.class);
    }

    List<StreamRecord> streams() throws IOException {
        return read(STREAMS, StreamRecord.class);
    }

    private <T> List<T> read(String root, Class<T> type) throws IOException {
        List<T> rows = new ArrayList<>();
        for (String key : newest(root).values()) {
            try {
                JsonNode description = JSON.readTree(store.get(key));
                UnreadableDataException.checkVersion(
                        key, description.path("format").asInt(), FORMAT);
                rows.add(JSON.treeToValue(description.required("row"), type));
            } catch (JsonProcessingException | IllegalArgumentException e) {
                throw new UnreadableDataException(
                        key + " is damaged: mend it, or delete it to go on without what it says", e);
            }
        }
        return rows;
    }

    /** The key of the newest version in each folder. */
    private Map<String, String> newest(String root) throws IOException {
        return store.list(root).keySet().stream()
                .filter(key -> key.endsWith(SUFFIX))
                .collect(toMap(key -> key.substring(0, key.lastIndexOf('/')), key -> key, (_, later) -> later));
    }
}
