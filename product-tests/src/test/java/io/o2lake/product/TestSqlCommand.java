package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class TestSqlCommand {
    private final ServerProcess server;

    TestSqlCommand(ServerProcess server) {
        this.server = server;
    }

    @Test
    void testATable() throws Exception {
        server.ingest("table_out", "{\"n\":1,\"message\":\"连接超时\"} {\"n\":2,\"message\":\"fine\"}");
        assertThat(server.run("sql", "SELECT n, message FROM table_out WHERE match_all('超时');"))
                .isEqualTo(new Launcher.Result(0, "n  message\n-  -------\n1  连接超时\n", ""));
    }

    @Test
    void testJsonForAQueryOnStandardInput() throws Exception {
        String sql =
                "SELECT 1 n, true ok, 0.5e0 took, nan() odd, 1.50 exact, null nothing,\n from_unixtime(86400) at;\n";
        assertThat(server.run(sql.getBytes(UTF_8), "sql", "-", "--format", "json"))
                .isEqualTo(new Launcher.Result(0, """
                {"n":1,"ok":true,"took":0.5,"odd":"NaN","exact":1.50,"nothing":null,"at":"1970-01-02 00:00:00.000 UTC"}
                """, ""));
    }

    @Test
    void testAFailedQueryIsAOneLineError() throws Exception {
        Launcher.Result result = server.run("sql", "SELECT * FROM absent");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.errors()).hasLineCount(1).contains("'openobserve.default.absent' does not exist");
    }
}
