package io.o2lake.cli.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.InetAddresses;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;

/** Makes sure, before anything starts, that the data folder and the ports are ours. */
final class Claims {
    private Claims() {}

    /** The lock lasts while its channel is reachable and the process lives. */
    static FileLock lock(DataFolder folder) throws IOException {
        folder.create();
        FileLock lock = FileChannel.open(folder.lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .tryLock();
        if (lock == null) {
            throw new CommandException(
                    "The data folder %s is in use by another process: stop that, or choose another with --data-dir"
                            .formatted(folder.root()));
        }
        if (Files.exists(folder.run())) {
            MoreFiles.deleteRecursively(folder.run(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return lock;
    }

    /** Takes each port by the option that set it. */
    static void checkPorts(InetAddress bind, Map<String, Integer> ports) throws IOException {
        if (Set.copyOf(ports.values()).size() < ports.size()
                || ports.values().stream().anyMatch(port -> port < 1 || port > 65535)) {
            throw new CommandException("The ports must differ and lie between 1 and 65535: " + ports);
        }
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            try (ServerSocket socket = new ServerSocket()) {
                socket.setReuseAddress(true);
                socket.bind(new InetSocketAddress(bind, port.getValue()));
            } catch (BindException e) {
                throw new CommandException("Cannot listen on port %s of %s (%s): choose another with %s"
                        .formatted(port.getValue(), InetAddresses.toAddrString(bind), e.getMessage(), port.getKey()));
            }
        }
    }
}
