package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static io.o2lake.catalog.TestingCatalog.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TestStatementsAndErasures extends OnBothDatabases {
    private static final Erasures.Request REQUEST =
            new Erasures.Request("root", "query", "DELETE FROM app WHERE n = '\0'");

    @Test
    void aStatementsFilesWaitForAsLongAsItGoesOn() {
        LakeFile first = file(app, 1);
        LakeFile second = file(app, 2);
        long ordinal = catalog.statements().stage("slow", app.id(), keys(List.of(first)));
        lake.ageUploads();
        assertThat(catalog.statements().stage("slow", app.id(), keys(List.of(second))))
                .isGreaterThan(ordinal);
        assertThat(catalog.publications().claimAbandoned(LONG, 10)).isEmpty();
        assertThat(catalog.statements().over(LONG)).isEmpty();

        assertThat(catalog.statements().publish("slow", app, false, List.of(first, second), Companion.NONE))
                .isEqualTo(Statements.Outcome.PUBLISHED);
        catalog.statements().abandon("slow");
        assertThat(catalog.publications().claimAbandoned(Duration.ZERO, 10)).isEmpty();
        assertThat(lake.files(app)).containsExactly(second, first);
        assertThat(catalog.statements().over(LONG)).containsExactly("slow");
    }

    @Test
    void ofTwoThatCreateAStreamOneDoes() throws Exception {
        List<Statements.Outcome> outcomes = Concurrently.run(4, thread -> {
            StreamSchema stream = Streams.newStream(new StreamName("default", "new"));
            List<LakeFile> files = List.of(file(stream, thread));
            catalog.statements().stage("s" + thread, stream.id(), keys(files));
            return catalog.statements().publish("s" + thread, stream, true, files, Companion.NONE);
        });
        assertThat(outcomes)
                .containsOnlyOnce(Statements.Outcome.PUBLISHED)
                .containsOnly(Statements.Outcome.PUBLISHED, Statements.Outcome.STREAM_CHANGED);
        assertThat(lake.files(lake.stream("new"))).hasSize(1);
    }

    @Test
    void oneErasureAtATimeHasTheStream() throws Exception {
        LakeFile input = lake.publish(app, file(app, 1, 2, 5)).getFirst();
        MergeJob job = lake.claim();
        String id = Concurrently.run(4, _ -> catalog.erasures().begin(app, REQUEST, LONG)).stream()
                .flatMap(Optional::stream)
                .collect(MoreCollectors.onlyElement());
        assertThat(lake.swap(job, List.of(input), file(app, 1, 2, 5))).isFalse();

        LakeFile output = file(app, 1, 2, 3);
        catalog.erasures().renew(id, app.id(), LONG);
        assertThat(catalog.erasures().stage(id, app.id(), output.key())).isPresent();
        assertThat(catalog.erasures().finish(id, app.id(), List.of(new Erasures.Rewrite(input, Optional.of(output)))))
                .isTrue();

        assertThat(lake.files(app)).containsExactly(output);
        assertThat(catalog.erasures().list("default"))
                .map(Erasures.Entry::records)
                .containsExactly(2L);
        assertThat(catalog.erasures().list("def")).isEmpty();
        assertThat(lake.swap(lake.claim(), List.of(output), file(app, 1, 2, 3))).isTrue();
    }

    @Test
    void aViewAndAStreamNeverShareAName() throws Exception {
        StreamName name = new StreamName("default", "contested");
        List<Boolean> created = Concurrently.run(4, thread -> {
            try {
                StreamSchema stream = Streams.newStream(name);
                return thread % 2 == 0
                        ? catalog.views().create(name, "{}", false)
                        : catalog.streams().findOrCreate(stream).equals(stream);
            } catch (LimitExceededException _) {
                return false;
            }
        });
        assertThat(created).containsOnlyOnce(true);
    }
}
