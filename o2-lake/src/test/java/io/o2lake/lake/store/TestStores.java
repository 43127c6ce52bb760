package io.o2lake.lake.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opening a store makes no request. Each has its keys, region or project given, so that no SDK looks for them. */
class TestStores {
    @TempDir
    Path folder;

    private ServerSocket endpoint;
    private String endpointUrl;

    @BeforeEach
    void listen() throws IOException {
        endpoint = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        endpoint.setSoTimeout(1);
        endpointUrl = "http://127.0.0.1:" + endpoint.getLocalPort();
    }

    @AfterEach
    void nothingHasConnected() throws IOException {
        try (ServerSocket socket = endpoint) {
            assertThatThrownBy(socket::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void badSettingsGiveOneLine() throws IOException {
        assertRefused("ftp://127.0.0.1/lake", Map.of(), "store.url must be a folder, or start with s3://");
        assertRefused(
                folder.toString(),
                Map.of("s3.region", "us-east-1"),
                "s3.region has no use unless store.url names a bucket");
        assertRefused("s3://bucket/lake", s3("s3.regoin", "x"), "s3.regoin");
        assertRefused("s3://bucket/lake", s3("gcs.project-id", "x"), "gcs.project-id");
        assertRefused("s3://bucket/lake", s3("s3.max-connections", "many"), "s3.max-connections");
        assertRefused("s3://bucket/lake", s3("s3.streaming.part-size", "1kB"), "s3.streaming.part-size");
        assertRefused(
                "s3://bucket/lake", s3("s3.endpoint", endpointUrl.substring("http://".length())), "s3://bucket/lake");
        assertRefused("s3://bucket:port/lake", s3("s3.max-connections", "1"), "s3://bucket:port/lake");
        assertRefused("s3:///lake", s3("s3.max-connections", "1"), "names no bucket");
        assertRefused(Files.createFile(folder.resolve("file")).toString(), Map.of(), "is not a folder");
    }

    @Test
    void googleCloudStorageCanBeConfigured() throws Exception {
        KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
        rsa.initialize(2048);
        String key = """
                {"type":"service_account","project_id":"dummy","client_id":"1","client_email":"dummy@example.com","private_key_id":"1",
                "token_uri":"%s/token","private_key":"-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
                """.formatted(
                endpointUrl,
                Base64.getEncoder()
                        .encodeToString(rsa.generateKeyPair().getPrivate().getEncoded()));
        assertThat(open(
                        "gs://bucket/lake",
                        Map.of(
                                "gcs.auth-type",
                                "SERVICE_ACCOUNT",
                                "gcs.json-key",
                                key,
                                "gcs.project-id",
                                "dummy",
                                "gcs.endpoint",
                                endpointUrl)))
                .hasToString("gs://bucket/lake");
    }

    @Test
    void azureCanBeConfigured() throws IOException {
        String url = "abfs://container@account.dfs.localhost/lake";
        assertThat(open(
                        url,
                        Map.of(
                                "azure.auth-type",
                                "ACCESS_KEY",
                                "azure.access-key",
                                "ZHVtbXk=",
                                "azure.endpoint",
                                "localhost")))
                .hasToString(url);
    }

    private Map<String, String> s3(String name, String value) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "s3.endpoint",
                endpointUrl,
                "s3.path-style-access",
                "true",
                "s3.region",
                "us-east-1",
                "s3.aws-access-key",
                "dummy",
                "s3.aws-secret-key",
                "dummy-secret"));
        settings.put(name, value);
        return settings;
    }

    private ObjectStore open(String url, Map<String, String> settings) throws IOException {
        return Stores.open(new LakeConfig().setStoreUrl(url), settings, folder);
    }

    private void assertRefused(String url, Map<String, String> settings, String message) {
        assertThatThrownBy(() -> open(url, settings))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(message)
                .hasMessageNotContainingAny("\n", "dummy-secret");
    }
}
