package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.file;
import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.format.column.ColumnType;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.testing.Concurrently;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TestStreams extends OnBothDatabases {
    @Test
    void creatorsOfOneNameGetOneStream() throws Exception {
        StreamName name = new StreamName("acme", "web");
        assertThat(Set.copyOf(Concurrently.run(6, _ -> catalog.streams().findOrCreate(name))))
                .containsExactly(catalog.streams().find(name).orElseThrow());
        assertThat(catalog.streams().organizations()).containsExactly("acme", "default");
        assertThat(catalog.streams().names("acme")).containsExactly(name);
    }

    @Test
    void onlyOneCreatorGetsAnOrganizationsLastPlace() throws Exception {
        lake.database.update(TestingCatalog.withNumbers(Streams.MAX_STREAMS - 2) + """
                INSERT INTO streams (id, org, type, name, columns, settings, retention_days, schema_version)
                SELECT n, org, type, 's' || n, columns, settings, 0, 0 FROM numbers, streams
                """);
        List<String> outcomes = Concurrently.run(6, thread -> {
            try {
                lake.stream("late" + thread);
                return "created";
            } catch (LimitExceededException e) {
                return e.getMessage();
            }
        });
        assertThat(outcomes)
                .containsOnlyOnce("created")
                .containsOnly("created", "Organization default has reached the limit of 10000 streams");

        assertThat(lake.stream("app")).isEqualTo(app);
        catalog.streams().findOrCreate(new StreamName("other", "app"));
        catalog.streams().delete(app.id());
        assertThat(lake.stream("in_its_place").version()).isZero();
    }

    @Test
    void concurrentWideningLosesNoColumn() throws Exception {
        Concurrently.run(6, thread -> {
            for (int column = 0; column < 5; column++) {
                Map<String, ColumnType> incoming =
                        Map.of("c" + thread + column, BIGINT, "shared", thread == 3 ? DOUBLE : BIGINT);
                assertThat(catalog.streams()
                                .update(app.id(), stream -> stream.admitting(incoming))
                                .holds(incoming))
                        .isTrue();
            }
            return thread;
        });
        StreamSchema widened = lake.snapshot(app).schema();
        assertThat(widened.columns()).hasSize(31).containsEntry("shared", DOUBLE);
        assertThat(widened.version()).isEqualTo(30);
    }

    @Test
    void aRecreatedStreamHasNothingOfTheDeletedOne() {
        LakeFile old = lake.publish(app, file(app, 5)).getFirst();
        catalog.streams().update(app.id(), stream -> stream.admitting(Map.of("old", BIGINT)));
        Lease lease = lake.lease(app);
        catalog.streams().delete(app.id());
        catalog.streams().delete(app.id());
        assertThat(catalog.streams().snapshot("default", "app")).isEmpty();
        assertThat(catalog.streams().head(app.name(), lease.walId())).isEqualTo(new StreamHead(0, 0, 3650, false));
        assertThat(catalog.jobs().dueCount()).isZero();

        StreamSchema again = lake.stream("app");
        assertThat(catalog.publications()
                        .publish(app.id(), lease, new WalRange(lease.walId(), 0, 7), List.of(file(app, 6))))
                .isTrue();
        assertThat(catalog.wals()
                        .progress(lease.walId(), app.id())
                        .orElseThrow()
                        .watermark()
                        .publishedThrough())
                .isEqualTo(7);
        assertThat(again.id()).isNotEqualTo(app.id());
        assertThat(lake.snapshot(again))
                .isEqualTo(new Snapshot(
                        new StreamSchema(again.id(), app.name(), 0, Map.of(), StreamSettings.DEFAULT), 0, List.of()));
        assertThat(catalog.files().live(app.id(), 0, Long.MAX_VALUE)).isEmpty();

        assertThat(catalog.removals().due(TestingCatalog.LONG, 10))
                .as("before the store knows of the deletion")
                .isEmpty();
        catalog.streams().undescribed().forEach(record -> catalog.streams().markDescribed(record.schema()));
        assertThat(catalog.removals().due(TestingCatalog.LONG, 10))
                .extracting(Removals.Removed::key)
                .containsExactly(old.key());
    }

    @Test
    void aPinnedTypeNeitherWidensNorNarrows() {
        Streams streams = catalog.streams();
        streams.update(app.id(), stream -> stream.admitting(Map.of("text", VARCHAR, "took", BIGINT)));
        StreamSchema pinned =
                streams.update(app.id(), stream -> stream.with(pinning(Map.of("took", DOUBLE, "code", BIGINT))));
        assertThat(pinned.columns()).isEqualTo(Map.of("text", VARCHAR, "took", DOUBLE, "code", BIGINT));

        assertThat(streams.update(app.id(), stream -> stream.admitting(Map.of("code", VARCHAR))))
                .isEqualTo(pinned);
        assertThatThrownBy(() -> streams.update(app.id(), stream -> stream.with(pinning(Map.of("text", BIGINT)))))
                .hasMessage("Column text holds varchar, which cannot be pinned to bigint: types only widen");
        assertThat(streams.find(app.name())).hasValue(pinned);
    }

    private static StreamSettings pinning(Map<String, ColumnType> types) {
        return new StreamSettings(
                Set.of("ünï"), Set.of(), Set.of(), List.of(new PartitionKey("user", 4)), Set.of(), types, 9);
    }

    @Test
    void aNameIsAnotherStreamInEachType() {
        StreamName spans = new StreamName("default", StreamType.TRACES, "app");
        StreamSchema logs = catalog.streams().findOrCreate(new StreamName("default", "app"));
        StreamSchema traces = catalog.streams().findOrCreate(spans);

        assertThat(traces.id()).isNotEqualTo(logs.id());
        assertThat(catalog.streams().list("default")).containsExactly(logs);
        assertThat(catalog.streams().names("default_traces")).containsExactly(spans);
        assertThat(catalog.streams().snapshot("default_traces", "app").map(Snapshot::schema))
                .contains(traces);
        assertThat(catalog.streams().snapshot("default_metrics", "app")).isEmpty();
        FileKey key = FileKey.create(spans, 0, "");
        assertThat(key.dataKey()).startsWith("files/default/traces/app/1970/01/01/00/");
        assertThat(key.sidecarKey()).startsWith("files/default/index/app_traces/1970/01/01/00/");
        assertThat(FileKey.parse(key.dataKey())).contains(key);
    }
}
