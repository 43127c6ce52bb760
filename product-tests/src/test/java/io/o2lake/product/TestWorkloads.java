package io.o2lake.product;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.testing.Eventually;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedServer.class)
final class TestWorkloads {
    /** It runs for as long as its client leaves rows unread, and costs nothing once the buffers are full. */
    private static final String ENDLESS = "SELECT rpad('', 1000, 'x'), n FROM TABLE(sequence(0, 1000000000)) t(n)";

    private final ServerProcess server;
    private final Tenants tenants;

    TestWorkloads(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
    }

    private Connection connect(Who who, String tags) throws SQLException {
        Connection connection =
                server.connect(tenants.login(who).user(), tenants.login(who).secret());
        connection.setClientInfo("ClientTags", tags);
        return connection;
    }

    private List<Object> backgroundStates() throws Exception {
        return server.column(
                "SELECT state FROM system.runtime.queries WHERE resource_group_id = ARRAY['background', 'acme'] AND \"end\" IS NULL ORDER BY 1");
    }

    @Test
    void testAnOrganizationsBackgroundWorkHoldsUpNothingElse() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
                Connection busy = connect(Who.EDITOR, "background");
                Statement first = busy.createStatement();
                Statement second = busy.createStatement();
                Connection dashboard = connect(Who.VIEWER, "grafana");
                Connection neighbour = connect(Who.OTHER_ADMIN, "background")) {
            ResultSet unread = first.executeQuery(ENDLESS);
            second.execute(ENDLESS);
            Future<List<List<Object>>> third = threads.submit(() -> ServerProcess.query(busy, "SELECT 3"));
            Await.until("the third waits", () -> backgroundStates().equals(List.of("QUEUED", "RUNNING", "RUNNING")));

            assertThat(ServerProcess.query(dashboard, "SELECT 1")).containsExactly(List.of(1));
            assertThat(ServerProcess.query(neighbour, "SELECT 2")).containsExactly(List.of(2));
            assertThat(third).isNotDone();

            unread.close();
            assertThat(third.get()).containsExactly(List.of(3));
        }
    }

    @Test
    void testTheQueryOfASchedulerThatDiedGivesUpItsPlace() throws Exception {
        try (Connection dead = connect(Who.EDITOR, "background");
                Connection slow = connect(Who.EDITOR, "background");
                Statement first = slow.createStatement();
                Statement second = dead.createStatement()) {
            dead.setClientInfo("ApplicationName", "o2-scheduler");
            first.execute(ENDLESS);
            second.execute(ENDLESS);
            assertThat(backgroundStates()).containsExactly("RUNNING", "RUNNING");
            Eventually.succeeds(() -> assertThat(backgroundStates()).containsExactly("RUNNING"));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "removed | DELETE |",
                "narrowed | PUT | {'streams':'app'}",
                "demoted | PUT | {'role':'viewer'}",
                "reset | PUT | {'new_password':'another password'}"
            })
    void testARunningQueryEndsWhenItsUserLosesSomething(String name, String method, String change) throws Exception {
        Tenants.Login user = tenants.addUser("revoking", name, "editor", "app,web");
        Tenants.Login root = tenants.login(Who.ROOT);
        String path = "/api/revoking/users/" + name;
        String state = "SELECT state FROM system.runtime.queries WHERE \"user\" = '%s' AND query LIKE '%%rpad%%'"
                .formatted(name);
        try (Connection connection = server.connect(user.user(), user.secret());
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(ENDLESS)) {
            tenants.call(root, "PUT", path, "{'streams':'app,web,more','first_name':'Renamed'}");
            assertThat(server.column(state)).containsExactly("RUNNING");

            tenants.call(root, method, path, requireNonNullElse(change, ""));
            Await.until("it has failed", () -> server.column(state).equals(List.of("FAILED")));
            assertThatThrownBy(() -> {
                        while (rows.next()) {}
                    })
                    .hasMessageContaining("changed while the query ran");
        }
    }
}
