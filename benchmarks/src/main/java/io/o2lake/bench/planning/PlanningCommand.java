package io.o2lake.bench.planning;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.NdjsonBodies;
import io.o2lake.bench.store.O2Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "planning",
        description = "Times a one-hour count with 1,000 and with 1,000,000 rows in file_list, and prints the ratio.")
public final class PlanningCommand implements Callable<Integer> {
    private static final long FEW = 1_000;
    private static final long MANY = 1_000_000;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting for o2, such as the catalog.url of an empty PostgreSQL database; may be repeated")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--warm-ups", paramLabel = "N", description = "Untimed runs at each size (${DEFAULT-VALUE})")
    int warmUps = 300;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs at each size (${DEFAULT-VALUE})")
    int runs = 101;

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        checkArgument(runs > 0 && warmUps >= 0, "--runs must be positive, and --warm-ups cannot be negative");
        Instant now = Instant.now().truncatedTo(ChronoUnit.HOURS);
        O2Server.Launch launch = new O2Server.Launch(
                settings.entrySet().stream().map(Object::toString).toList(), false);
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        NdjsonBodies.writeAll(new Dataset(1, 1_000, now, null), records);
        try (O2Server server = O2Server.start(launch);
                Connection trino = server.connect();
                Connection catalog = openCatalog(server)) {
            server.publish("logs", records.toByteArray());
            FileRows rows = new FileRows(catalog, now.minus(Duration.ofDays(365)));
            double fewBefore = medianMillis(trino, rows, FEW);
            double many = medianMillis(trino, rows, MANY);
            // The JVM is still getting faster, which would otherwise flatter the later size.
            double few = Math.min(fewBefore, medianMillis(trino, rows, FEW));
            System.out.printf(
                    Locale.ROOT,
                    "count(*) over one hour of %s files, on %s, median of %s:%n",
                    FileRows.FILES_AN_HOUR,
                    catalog.getMetaData().getDatabaseProductName(),
                    runs);
            System.out.printf(
                    Locale.ROOT,
                    "%,9d rows in file_list: %.1f ms%n%,9d rows in file_list: %.1f ms%nratio: %.2f%n",
                    FEW,
                    few,
                    MANY,
                    many,
                    many / few);
        }
        return ExitCode.OK;
    }

    private Connection openCatalog(O2Server server) throws SQLException {
        if (settings.containsKey("catalog.url")) {
            return DriverManager.getConnection(
                    settings.get("catalog.url"), settings.get("catalog.user"), settings.get("catalog.password"));
        }

        return DriverManager.getConnection(
                "jdbc:sqlite:%s/db/metadata.sqlite?busy_timeout=60000".formatted(server.dataFolder()));
    }

    /** Whole files are counted from the catalog, so the time is all planning and Trino's floor. */
    private double medianMillis(Connection trino, FileRows rows, long size) throws SQLException {
        System.err.println("filling file_list to " + size);
        rows.fillTo(size);
        String sql =
                "SELECT count(*) FROM logs WHERE _timestamp >= from_unixtime(%s) AND _timestamp < from_unixtime(%s)"
                        .formatted(
                                rows.hour().getEpochSecond(),
                                rows.hour().plus(Duration.ofHours(1)).getEpochSecond());
        long expected = FileRows.FILES_AN_HOUR * FileRows.RECORDS_A_FILE;
        List<Double> millis = new ArrayList<>();
        for (int run = 0; run < warmUps + runs; run++) {
            long startNanos = System.nanoTime();
            long answer = FileRows.number(trino, sql);
            millis.add((System.nanoTime() - startNanos) / 1e6);
            checkState(answer == expected, "the answer is %s, not %s", answer, expected);
        }
        return Quantiles.median().compute(millis.subList(warmUps, millis.size()));
    }
}
