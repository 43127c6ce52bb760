package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import io.o2lake.testing.Needs;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestCompose {
    private static final Map<String, String> PASSWORDS = Stream.of("ROOT", "POSTGRES", "S3", "GRAFANA")
            .collect(toMap(name -> name + "_PASSWORD", name -> "given for " + name));

    private static Launcher.Result config(Map<String, String> environment) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                Needs.program("docker-compose", Stream.empty(), "the program docker-compose")
                        .toString(),
                "--file=" + Launcher.CHECKOUT.resolve("docker/compose.yaml"),
                "--env-file=/dev/null",
                "config",
                "--format=json");
        command.environment().clear();
        command.environment().putAll(environment);
        Process process = command.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Launcher.Result(
                process.waitFor(), out, new String(process.getErrorStream().readAllBytes(), UTF_8));
    }

    @Test
    void testItIsValidWithOnlyTheGivenPasswordsAndOpensOnlyLoopback() throws Exception {
        JsonNode services =
                new ObjectMapper().readTree(config(PASSWORDS).succeeded()).get("services");
        assertThat(services.findValues("command").stream()
                        .map(command -> command.path(1).asText()))
                .contains(
                        "--role=ingester",
                        "--role=compactor",
                        "--role=scheduler",
                        "--role=coordinator",
                        "--role=worker");
        assertThat(services.findValues("environment").stream()
                        .flatMap(JsonNode::propertyStream)
                        .filter(variable -> variable.getKey().matches(".*(PASSWORD|SECRET).*"))
                        .map(variable -> variable.getValue().asText()))
                .hasSameElementsAs(PASSWORDS.values());
        assertThat(services.findValues("ports").stream()
                        .flatMap(JsonNode::valueStream)
                        .map(port -> port.path("host_ip").asText()))
                .containsOnly("127.0.0.1");
    }

    @Test
    void testItDoesNotStartWithoutEachPassword() throws Exception {
        for (String missing : PASSWORDS.keySet()) {
            Launcher.Result result = config(Maps.filterKeys(PASSWORDS, name -> !name.equals(missing)));
            assertThat(result.exitCode()).isNotZero();
            assertThat(result.errors()).contains(missing, "docker/.env");
        }
    }
}
