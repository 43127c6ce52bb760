package io.o2lake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.StreamName;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.store.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestCommandErrors {
    @TempDir
    static Path folder;

    @BeforeAll
    static void createFolders() throws IOException {
        for (String name : List.of("lake", "ingesting")) {
            try (Database database = Database.open(new CatalogConfig(), folder.resolve(name + "/db/metadata.sqlite"))) {
                Lake lake = new Lake(
                        new Catalog(database),
                        Stores.open(new LakeConfig(), Map.of(), folder.resolve(name + "/lake")),
                        new LakeConfig());
                new Descriptions(lake).attach();
                if (name.equals("ingesting")) {
                    Lease lease = new Lease("wal", "holder");
                    lake.catalog().wals().acquire(lease, "http://ingester", Duration.ofHours(1));
                    lake.catalog()
                            .wals()
                            .register(
                                    lease,
                                    lake.catalog()
                                            .streams()
                                            .findOrCreate(new StreamName("default", "app"))
                                            .id());
                }
            }
        }
        write("file", "neither a backup nor a folder");
        write(
                "garbled/db/metadata.sqlite",
                "this is not a database, though it is as long as the header of one".repeat(9));
        write(
                "running/run/server.json",
                "{\"pid\":%s,\"jdbcUrl\":\"\",\"user\":\"root\",\"settings\":{}}"
                        .formatted(ProcessHandle.current().pid()));
    }

    private static void write(String name, String content) throws IOException {
        MoreFiles.createParentDirectories(folder.resolve(name));
        Files.writeString(folder.resolve(name), content);
    }

    /** {@code @} stands for the test's folder. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            demo --minutes=0                                     | --minutes is from 1 to 1440
            demo --org=a/b                                       | Bad organization
            nodez                                                | see ./o2 --help
            backup                                               | 'FILE' (see ./o2 backup --help)
            start --role=shipper                                 | --role
            retention app --days=many                            | 'many'
            nodes --data-dir=@/absent                            | @/absent has no catalog
            nodes --data-dir=@/garbled                           | not a database
            nodes --data-dir=@/lake --set=catalog.usr=x          | no setting 'catalog.usr'
            nodes --data-dir=@/lake --set=s3.region=x            | s3.region has no use
            nodes --data-dir=@/lake --set=store.url=ftp://x      | store.url must be
            nodes --data-dir=@/lake --set=store.url=@/file       | @/file is not a folder
            check --data-dir=@/lake --set=store.url=@/other      | does not hold this catalog's lake
            retire http://nobody --data-dir=@/lake               | No unpublished rows belong to http://nobody
            retire http://ingester --yes --data-dir=@/ingesting  | only a silent ingester can be retired
            user add --data-dir=@/lake                           | takes a name
            user add a --data-dir=@/lake                         | needs a role
            user add a --role=owner --data-dir=@/lake            | admin, editor, viewer, ingest-only
            user add a:b --role=admin --data-dir=@/lake          | A name starts with
            user add a --role=admin --streams=x --data-dir=@/lake | An admin cannot be limited
            user change a --data-dir=@/lake                      | change needs --role or --streams
            user rotate a --role=admin --data-dir=@/lake         | which go only with
            user rotate a --data-dir=@/lake                      | has no such user
            user list --org=acme --data-dir=@/lake               | There is no organization acme
            token add a --role=admin --data-dir=@/lake           | can have no other role
            token remove a --data-dir=@/lake                     | has no such ingest token
            org add default --data-dir=@/lake                    | exists already
            org add a_traces --data-dir=@/lake                   | cannot name an organization
            org add a --quota=5 --data-dir=@/lake                | a number above 0 and a unit
            org change acme --quota=1MB --data-dir=@/lake        | There is no organization acme
            retention app --data-dir=@/lake                      | No stream of organization default matches app
            retention --org=other --data-dir=@/ingesting         | No stream of organization other
            retention --days=3 --data-dir=@/lake                 | --days needs a pattern
            retention app --days=-1 --data-dir=@/lake            | Retention is 1 to
            retention --default-days=0 --data-dir=@/lake         | Retention is 1 to
            retention app --max-size=1GB --data-dir=@/lake       | for the whole lake
            retention --org=a --default-days=1 --data-dir=@/lake | for the whole lake
            retention --max-size=500 --data-dir=@/lake           | needs a number and a unit
            backup @/lake --data-dir=@/lake                      | @/lake is not a file
            backup @/file/backup --data-dir=@/lake               | @/file is a file
            restore @/absent --data-dir=@/new                    | @/absent does not exist
            restore @/file --data-dir=@/new                      | @/file is damaged, or not a backup
            restore @/lake --data-dir=@/new                      | @/lake is
            restore @/file --data-dir=@/lake                     | The catalog is in use
            recover --data-dir=@/lake                            | The catalog is in use
            recover --data-dir=@/new                             | holds no lake
            recover --data-dir=@/file                            | @/file is a file
            recover --data-dir=@/running                         | A server is running
            sql x --data-dir=@/running                           | takes no queries
            connect --data-dir=@/running                         | takes no queries
            """)
    void testAnErrorIsOneClearLine(String command, String words) {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String[] arguments =
                Splitter.on(' ').splitToStream(command).map(this::expand).toArray(String[]::new);

        assertThat(O2.run(new PrintStream(errors, true, UTF_8), arguments)).isPositive();

        assertThat(errors.toString(UTF_8))
                .startsWith("o2: ")
                .hasLineCount(1)
                .contains(expand(words))
                .doesNotContain("Exception");
    }

    private String expand(String text) {
        return text.replace("@", folder.toString());
    }
}
