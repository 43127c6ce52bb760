package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class TestMetricAccess {
    private static final String NAMES =
            "SELECT DISTINCT labels['__name__'] FROM TABLE(promql('{owner=\"metric-access\"}', now(), now(), '1m'%s))";

    private final ServerProcess server;
    private final Tenants tenants;

    TestMetricAccess(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
        tenants.call(
                tenants.login(Who.INGEST_TOKEN),
                "POST",
                "/api/acme/ingest/metrics/_json",
                "[{'__name__':'App.Orders','owner':'metric-access','value':1},{'__name__':'payrolls','owner':'metric-access','value':2}]");
    }

    private List<Object> column(Tenants.Login login, String sql) throws SQLException {
        try (Connection connection = server.connect(login.user(), login.secret())) {
            return ServerProcess.query(connection, sql).stream()
                    .map(List::getFirst)
                    .toList();
        }
    }

    @Test
    void testSqlAndItsPromqlShowOnlyTheMetricsThatAUserMayRead() throws Exception {
        Tenants.Login limited = tenants.login(Who.LIMITED);
        Tenants.Login stranger = tenants.login(Who.OTHER_ADMIN);

        assertThat(column(tenants.login(Who.VIEWER), NAMES.formatted("")))
                .containsExactlyInAnyOrder("App.Orders", "payrolls");
        assertThat(column(tenants.login(Who.ROOT), NAMES.formatted(", 'acme'"))).hasSize(2);
        assertThat(column(limited, NAMES.formatted(""))).containsExactly("App.Orders");
        assertThat(column(limited, "SELECT max(value) FROM acme_metrics.app_orders"))
                .containsExactly(1.0);
        assertThatThrownBy(() -> column(limited, "TABLE acme_metrics.payrolls")).hasMessageContaining("does not exist");
        assertThat(column(stranger, NAMES.formatted(""))).isEmpty();
        assertThatThrownBy(() -> column(stranger, NAMES.formatted(", 'acme'")))
                .hasMessageContaining("may not read the organization acme");
    }

    @Test
    void testAnEditorOfSomeMetricsCannotDeleteAll() throws Exception {
        Tenants.Login editor = tenants.addUser("acme", "editor-of-plurals", "editor", "*s");

        HttpResponse<String> refusal =
                server.send(editor.sign(server.anonymousRequest("/api/acme/streams/_samples?type=metrics"))
                        .DELETE());
        tenants.call(editor, "DELETE", "/api/acme/streams/payrolls?type=metrics", "");

        assertThat(refusal.statusCode()).isEqualTo(403);
        assertThat(column(tenants.login(Who.VIEWER), NAMES.formatted(""))).containsExactly("App.Orders");
    }
}
