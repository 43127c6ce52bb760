package io.o2lake.ingester;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.RequestHeadersBuilder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bodies that expand to gigabytes, sent to a JVM whose heap could not hold even a body at the limit. */
final class TestExpansionLimit extends ProtocolFixture {
    @Test
    void everyBombIsRefusedInASmallHeap(@TempDir Path temporary) throws Exception {
        Path output = temporary.resolve("output");
        ProcessBuilder java =
                new ProcessBuilder(ProcessHandle.current().info().command().orElseThrow());
        java.command().addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        java.command()
                .addAll(List.of(
                        "-Xmx128m", "-XX:+ExitOnOutOfMemoryError", getClass().getName(), temporary.toString()));
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process =
                java.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        try {
            assertThat(process.waitFor(Duration.ofMinutes(2))).isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    public static void main(String[] arguments) {
        try {
            TestExpansionLimit test = new TestExpansionLimit();
            test.open(Path.of(arguments[0]));
            test.listen();
            test.sendBombs();
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private void sendBombs() throws IOException {
        byte[] spaces = Wire.json(" ".repeat(1 << 20));
        byte[] gzip = repeat(Wire.gzip(spaces), 2048);
        assertTooLarge(Wire.BULK.headers(ROOT).add("content-encoding", "gzip"), gzip);
        assertTooLarge(Wire.OTLP_GRPC.headers(ROOT).add("grpc-encoding", "gzip"), Wire.grpcFrame(true, gzip));
        assertTooLarge(Wire.PUB_SUB.headers(ROOT), Wire.PUB_SUB.envelope(gzip));
        byte[] zstd = repeat(Zstd.compress(spaces), 10_000);
        for (Wire wire : EnumSet.complementOf(EnumSet.of(Wire.OTLP_GRPC))) {
            assertTooLarge(wire.headers(ROOT).add("content-encoding", "zstd"), zstd);
        }
        // It says 208 MiB, has one byte, and copies that 64 times with each three bytes more.
        byte[] snappy =
                Bytes.concat(new byte[] {-127, -128, -128, 0x68, 0, ' '}, repeat(new byte[] {-2, 1, 0}, 208 << 14));
        assertTooLarge(Wire.LOKI_PROTOBUF.headers(ROOT), snappy);
        // No payload is past the limit, but together they are.
        String record = "{'data':'" + Base64.getEncoder().encodeToString(Wire.gzip(spaces)) + "'}";
        assertTooLarge(
                Wire.FIREHOSE.headers(ROOT),
                Wire.json("{'records':[" + String.join(",", Collections.nCopies(2048, record)) + "]}"));

        assertThat(status(send(Wire.JSON, Wire.RECENT))).isEqualTo("200");
    }

    private void assertTooLarge(RequestHeadersBuilder headers, byte[] body) {
        AggregatedHttpResponse response = call(headers, body);
        assertThat(status(response)).as(headers.path()).isIn("413", "RESOURCE_EXHAUSTED");
        assertThat(told(response)).contains("200 MiB");
    }

    private static byte[] repeat(byte[] bytes, int times) {
        ByteBuffer repeated = ByteBuffer.allocate(bytes.length * times);
        while (repeated.hasRemaining()) {
            repeated.put(bytes);
        }
        return repeated.array();
    }
}
