package io.o2lake.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.host.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;

/**
 * How the commands on a server's machine reach it. The server writes this, owner-only, into its data folder.
 *
 * @param secret signs in as the root user until the server stops, so that their own password is never written down
 */
public record LocalServer(long pid, String httpUrl, String jdbcUrl, String certificate, String user, String secret) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public static LocalServer find(DataFolder folder) throws IOException {
        if (!Files.notExists(folder.localServer())) {
            LocalServer server = JSON.readValue(Files.readString(folder.localServer()), LocalServer.class);
            if (ProcessHandle.of(server.pid()).isPresent()) {
                return server;
            }
        }
        throw new CommandException("No server is ready in %s: run ./o2 start, or name its folder with --data-dir"
                .formatted(folder.root()));
    }

    public void announce(DataFolder folder) throws IOException {
        PrivateFiles.write(folder.localServer(), JSON.writeValueAsString(this));
    }

    @Override
    public String toString() {
        return httpUrl;
    }
}
