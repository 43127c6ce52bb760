package io.o2lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestClusterTokens {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final String TOKEN = at("secret", 0).issue("/fresh");

    @Test
    void aTokenIsGoodForItsSubjectAndClusterForFiveMinutes() {
        assertThat(at("secret", 299).isValid(TOKEN, "/fresh")).isTrue();
        assertThat(at("secret", -60).isValid(TOKEN, "/fresh")).isTrue();
        assertThat(at("secret", 300).isValid(TOKEN, "/fresh")).isFalse();
        assertThat(at("secret", 0).isValid(TOKEN, "/fresh/other")).isFalse();
        assertThat(at("another", 0).isValid(TOKEN, "/fresh")).isFalse();
        assertThat(TOKEN).doesNotContain("secret");
    }

    @Test
    void aChangedTokenIsInvalid() {
        assertThat(List.of(
                        "",
                        ".",
                        "secret",
                        "9" + TOKEN,
                        "0" + TOKEN,
                        "9".repeat(20) + TOKEN,
                        TOKEN + "0",
                        TOKEN + "\n",
                        TOKEN.substring(0, TOKEN.length() - 1)))
                .noneMatch(token -> at("secret", 0).isValid(token, "/fresh"));
    }

    private static ClusterTokens at(String secret, int seconds) {
        return new ClusterTokens(secret, InstantSource.fixed(NOW.plusSeconds(seconds)));
    }

    @Test
    void testATokenNamesItsUserAndNobodyElse() {
        Instant issued = Instant.parse("2026-03-01T10:00:00Z");
        ClusterTokens cluster = new ClusterTokens("secret", InstantSource.fixed(issued));
        String token = cluster.issueFor("zoë:1@example.com");

        assertThat(cluster.userOf(token)).contains("zoë:1@example.com");
        assertThat(cluster.userOf(token.replaceFirst("_7a", "_7b"))).isEmpty();
        assertThat(cluster.userOf("o2n_2f_" + cluster.issue("/"))).isEmpty();
        assertThat(new ClusterTokens("other", InstantSource.fixed(issued)).userOf(token))
                .isEmpty();
        assertThat(new ClusterTokens("secret", InstantSource.fixed(issued.plusSeconds(301))).userOf(token))
                .isEmpty();
    }
}
