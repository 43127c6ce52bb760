package io.o2lake.bench.store;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.NdjsonBodies;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** DuckDB, inside this process, over one zstd Parquet file: what plain Parquet with no index gives. */
public final class DuckDbStore implements Store {
    private final Path folder;
    private final Path ndjson;
    private final Path parquet;
    private final Connection connection;

    /** Writes the NDJSON to a temporary file here, so that generating it is not charged to DuckDB. */
    public DuckDbStore(Dataset dataset) throws IOException, SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        folder = Files.createTempDirectory("o2-bench-duckdb-");
        ndjson = folder.resolve("logs.ndjson");
        parquet = folder.resolve("logs.parquet");
        try (OutputStream out = Files.newOutputStream(ndjson)) {
            execute("SET autoinstall_known_extensions = false");
            execute("SET temp_directory = " + quoted(folder.resolve("spill")));
            execute("SET parquet_metadata_cache = true");
            NdjsonBodies.writeAll(dataset, out);
        } catch (IOException | SQLException e) {
            close();
            throw e;
        }
    }

    @Override
    public MeteredProcess process() {
        return new MeteredProcess(ProcessHandle.current().pid());
    }

    @Override
    public long load() throws IOException, SQLException {
        execute("""
            COPY (
                SELECT * RENAME ("@timestamp" AS _timestamp, pod_name AS kubernetes_pod_name)
                FROM (SELECT * EXCLUDE (kubernetes), unnest(kubernetes, recursive := true)
                FROM read_ndjson(%s, columns = {
                    "@timestamp": 'TIMESTAMP', level: 'VARCHAR', service: 'VARCHAR', stream: 'VARCHAR',
                    message: 'VARCHAR', trace_id: 'VARCHAR', span_id: 'VARCHAR',
                    status: 'BIGINT', duration_ms: 'BIGINT',
                    kubernetes: 'STRUCT(
                        namespace_name VARCHAR, pod_name VARCHAR, pod_id VARCHAR, pod_ip VARCHAR, host VARCHAR,
                        container_name VARCHAR, container_image VARCHAR, docker_id VARCHAR,
                        labels STRUCT(app VARCHAR, version VARCHAR, "pod-template-hash" VARCHAR))'}))
            ) TO %s (FORMAT parquet, COMPRESSION zstd)
            """.formatted(quoted(ndjson), quoted(parquet)));
        execute("CREATE VIEW %s AS FROM read_parquet(%s)".formatted(SqlDialect.TABLE, quoted(parquet)));
        return Files.size(ndjson);
    }

    @Override
    public long storedBytes() throws IOException {
        return Files.size(parquet);
    }

    @Override
    public List<Row> answer(Query query) throws SQLException {
        return SqlDialect.DUCKDB.answer(connection, query);
    }

    @Override
    public void close() throws IOException, SQLException {
        try {
            connection.close();
        } finally {
            Folders.delete(folder);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
