package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class TestSignIn {
    private final ServerProcess server;

    TestSignIn(ServerProcess server) {
        this.server = server;
    }

    @Test
    void testTheGeneratedPasswordIsOwnerOnly() throws Exception {
        assertThat(server.password()).hasSizeGreaterThanOrEqualTo(32);
        assertThat(permissions(server.dataFolder().resolve("root-password"))).isEqualTo("rw-------");
        assertThat(permissions(server.dataFolder())).isEqualTo("rwx------");
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void testTheSqlPortNeedsThePassword() throws Exception {
        assertThat(server.column("SELECT current_user")).containsExactly(server.user());
        assertRefused(server.user(), "wrong");
        assertRefused(server.user(), null);
        assertRefused("someone@example.com", server.password());
    }

    private void assertRefused(String user, String password) throws SQLException {
        try (Connection connection = server.connect(user, password)) {
            assertThatThrownBy(() -> ServerProcess.query(connection, "SELECT 1"))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("Authentication failed");
        }
    }

    @Test
    void testTheHttpPortNeedsThePassword() throws Exception {
        HttpRequest.BodyPublisher record = HttpRequest.BodyPublishers.ofString("{\"n\":1}");
        assertThat(server.send(server.anonymousRequest("/api/default/unsigned/_json")
                                .POST(record))
                        .statusCode())
                .isEqualTo(401);
        assertThat(server.send(server.anonymousRequest("/node/flush").PUT(record))
                        .statusCode())
                .isEqualTo(401);
        assertThat(server.column("SHOW TABLES LIKE 'unsigned'")).isEmpty();
    }

    @Test
    void testTrinosInternalPortTakesNoBareUserName() throws Exception {
        URI internal = URI.create((String)
                server.column("SELECT http_uri FROM system.runtime.nodes").getFirst());
        BareUserName.assertRefused(server, internal);
    }
}
