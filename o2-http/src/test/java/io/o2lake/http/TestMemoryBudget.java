package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.units.DataSize;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestMemoryBudget {
    private static final int MEBIBYTE = 1 << 20;

    @AutoClose
    private static final TestingServer SERVER = new TestingServer(DataSize.ofBytes(3 * MEBIBYTE));

    @AfterEach
    void budgetIsWhole() throws InterruptedException {
        SERVER.awaitUsedMemory(used -> used == 0);
    }

    @Test
    void spentBudgetGives503UntilMemoryIsFree() throws Exception {
        byte[] body = new byte[MEBIBYTE];
        try (MemoryBudget.Account other = SERVER.budget.newAccount()) {
            other.reserve(2 * MEBIBYTE + 1);
            for (HttpRequest.Builder request : waysToSend(body)) {
                assertThat(SERVER.assertReply(request, 503, "memory budget")
                                .headers()
                                .firstValue("Retry-After"))
                        .hasValue("1");
                assertThat(SERVER.budget.used()).isEqualTo(2 * MEBIBYTE + 1);
            }
        }
        for (HttpRequest.Builder request : waysToSend(body)) {
            SERVER.assertReceived(request, body);
        }
    }

    @Test
    void bodyThatCouldNeverFitGives413() throws Exception {
        for (HttpRequest.Builder request : waysToSend(new byte[3 * MEBIBYTE + 1])) {
            SERVER.assertReply(request, 413, "whole memory budget");
        }
    }

    @Test
    void bodyThatBarelyFitsIsReceived() throws Exception {
        byte[] body = new byte[3 * MEBIBYTE - 10_000];
        for (HttpRequest.Builder request : waysToSend(body)) {
            SERVER.assertReceived(request, body);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 100000", "Transfer-Encoding: chunked"})
    void disconnectInMidBodyFreesItsMemory(String lengthHeader) throws Exception {
        try (Socket socket = SERVER.startPost(lengthHeader)) {
            socket.getOutputStream().write(("1000\r\n" + "x".repeat(0x1000) + "\r\n").getBytes(UTF_8));
            SERVER.awaitUsedMemory(used -> used >= 0x1000);
        }
        SERVER.awaitUsedMemory(used -> used == 0);
    }

    @Test
    void memoryHandedOverOutlivesItsAccount() {
        MemoryBudget budget = new MemoryBudget(DataSize.ofBytes(100));
        MemoryBudget.Account account = budget.newAccount();
        account.reserve(100);
        account.handOver(30);
        account.close();
        account.close();
        assertThat(budget.used()).isEqualTo(30);
        budget.release(30);
        assertThat(budget.used()).isZero();
    }

    private static List<HttpRequest.Builder> waysToSend(byte[] body) throws IOException {
        return List.of(
                SERVER.post("/digest", body),
                SERVER.postChunked(body),
                SERVER.post("/digest", TestEncodings.encode("gzip", body)).header("Content-Encoding", "gzip"));
    }
}
