package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.primitives.Bytes;
import io.airlift.slice.Slices;
import io.airlift.units.DataSize;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

final class TestEncodings {
    static final List<String> ENCODINGS = List.of("gzip", "deflate", "zstd");
    private static final byte[] TEXT = new Random(1)
            .longs(30_000)
            .mapToObj(Long::toString)
            .collect(joining("\n"))
            .getBytes(UTF_8);

    @AutoClose
    private static final TestingServer SERVER = new TestingServer(DataSize.valueOf("512MB"));

    @AfterEach
    void budgetIsWhole() {
        assertThat(SERVER.budget.used()).isZero();
    }

    @ParameterizedTest
    @FieldSource("ENCODINGS")
    void decodes(String encoding) throws Exception {
        SERVER.assertReceived(post(encoding, encode(encoding, TEXT)), TEXT);
        SERVER.assertReceived(post(encoding.toUpperCase(Locale.ROOT), encode(encoding, new byte[0])), new byte[0]);
        SERVER.assertReceived(post(encoding, new byte[0]), new byte[0]);
    }

    @Test
    void decodesOtherSpellingsAndTwoLayers() throws Exception {
        SERVER.assertReceived(post("identity", TEXT), TEXT);
        SERVER.assertReceived(post("x-gzip", encode("gzip", TEXT)), TEXT);
        SERVER.assertReceived(post("gzip, zstd", encode("zstd", encode("gzip", TEXT))), TEXT);
    }

    @Test
    void decodesBrotliAndSnappy() throws Exception {
        byte[] hello = "hello".getBytes(UTF_8);
        // Both hold it as a literal.
        Map<String, byte[]> bodies = Map.of(
                "br", Bytes.concat(new byte[] {0x0b, 0x02, (byte) 0x80}, hello, new byte[] {0x03}),
                "snappy", Bytes.concat(new byte[] {5, 4 << 2}, hello));
        for (Map.Entry<String, byte[]> body : bodies.entrySet()) {
            SERVER.assertReceived(post(body.getKey(), body.getValue()), hello);
            for (int length = 1; length < body.getValue().length; length++) {
                assertInvalid(body.getKey(), Arrays.copyOf(body.getValue(), length));
            }
            assertInvalid(body.getKey(), Bytes.concat(body.getValue(), hello));
            assertInvalid(body.getKey(), TEXT);
        }
    }

    @Test
    void noiseIsDecodedOrRefused() {
        Random random = new Random(2);
        for (String encoding : List.of("br", "snappy")) {
            int refused = 0;
            for (int round = 0; round < 3000; round++) {
                byte[] noise = new byte[random.nextInt(1, 200)];
                random.nextBytes(noise);
                try (MemoryBudget.Account account = SERVER.budget.newAccount()) {
                    new Expansion(account).expandOrRefuse(encoding, Slices.wrappedBuffer(noise));
                } catch (ApiException e) {
                    assertThat(e.getMessage()).contains("not valid " + encoding);
                    refused++;
                }
            }
            assertThat(refused).isGreaterThan(2500);
        }
    }

    @Test
    void decodesEveryMember() throws Exception {
        byte[] end = "end".getBytes(UTF_8);
        for (String encoding : List.of("gzip", "zstd")) {
            SERVER.assertReceived(
                    post(encoding, Bytes.concat(encode(encoding, TEXT), encode(encoding, TEXT), encode(encoding, end))),
                    Bytes.concat(TEXT, TEXT, end));
        }
    }

    @ParameterizedTest
    @FieldSource("ENCODINGS")
    void refusesDamagedAndCutOffBody(String encoding) throws Exception {
        byte[] whole = encode(encoding, TEXT);
        for (int length : new int[] {1, 3, 11, whole.length / 2, whole.length - 4, whole.length - 1}) {
            assertInvalid(encoding, Arrays.copyOf(whole, length));
        }
        whole[whole.length / 2] ^= 1;
        assertInvalid(encoding, whole);
        assertInvalid(encoding, TEXT);
    }

    @ParameterizedTest
    @FieldSource("ENCODINGS")
    void dropsNoBytesAfterTheEnd(String encoding) throws Exception {
        byte[] whole = encode(encoding, TEXT);
        assertInvalid(encoding, Bytes.concat(whole, Arrays.copyOf(whole, 3)));
        assertInvalid(encoding, Bytes.concat(whole, TEXT));
    }

    @Test
    void refusesDeflateThatNeedsADictionary() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater();
                OutputStream out = new DeflaterOutputStream(bytes, deflater)) {
            deflater.setDictionary(new byte[] {1, 2, 3});
            out.write(TEXT);
        }
        assertInvalid("deflate", bytes.toByteArray());
    }

    @Test
    void refusesUnknownEncoding() throws Exception {
        SERVER.assertReply(post("lz4", TEXT), 415, "use gzip, deflate, zstd, br or snappy");
        SERVER.assertReply(post("gzip,gzip,gzip", TEXT), 415, "not supported");
    }

    @Test
    void decompressesUpToTheLimitAndNoFurther() throws Exception {
        byte[] mebibyte = encode("zstd", new byte[1 << 20]);
        byte[] atLimit = Bytes.concat(Collections.nCopies(200, mebibyte).toArray(byte[][]::new));
        assertThat(SERVER.send(post("zstd", atLimit)).statusCode()).isEqualTo(200);
        SERVER.assertReply(post("zstd", Bytes.concat(atLimit, encode("zstd", new byte[1]))), 413, "200 MiB");
    }

    @Test
    void refusesBombOfTenGibibytes() throws Exception {
        byte[] bomb = Bytes.concat(
                Collections.nCopies(10 << 10, encode("gzip", new byte[1 << 20])).toArray(byte[][]::new));
        SERVER.assertReply(post("gzip", bomb), 413, "200 MiB");
    }

    @Test
    void refusesDeclaredLengthPastTheLimitBeforeTheBodyArrives() throws Exception {
        for (long length : new long[] {Body.MAX_BYTES + 1L, 1L << 40}) {
            try (Socket socket = SERVER.startPost("Content-Length: " + length)) {
                assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 413");
            }
        }
    }

    private static void assertInvalid(String encoding, byte[] body) throws Exception {
        SERVER.assertReply(post(encoding, body), 400, "not valid " + encoding);
    }

    private static HttpRequest.Builder post(String encoding, byte[] body) {
        return SERVER.post("/digest", body).header("Content-Encoding", encoding);
    }

    static byte[] encode(String encoding, byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = switch (encoding) {
            case "gzip" -> new GZIPOutputStream(bytes);
            case "deflate" -> new DeflaterOutputStream(bytes);
            default -> new ZstdOutputStream(bytes).setChecksum(true);
        }) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
