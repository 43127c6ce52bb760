package io.o2lake.catalog.access;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.catalog.StreamName;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestPrincipal {
    private static Principal of(Principal.Scope scope, Role role, String... patterns) {
        return new Principal("someone", scope, Map.of("acme", new Grant(role, StreamPatterns.of(List.of(patterns)))));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ACCOUNT, ADMIN,       SIGN_IN MEMBER INGEST READ EDIT ADMINISTER
            ACCOUNT, EDITOR,      SIGN_IN MEMBER INGEST READ EDIT
            ACCOUNT, VIEWER,      SIGN_IN MEMBER READ
            ACCOUNT, INGEST_ONLY, SIGN_IN MEMBER INGEST
            INGEST,  ADMIN,       SIGN_IN INGEST
            INGEST,  VIEWER,      SIGN_IN
            """)
    void aRoleHoldsInItsOrganizationAlone(Principal.Scope scope, Role role, String rights) {
        Principal principal = of(scope, role, "*");
        assertThat(Stream.of(Right.values())
                        .filter(right -> principal.may(right, "acme"))
                        .map(Right::name)
                        .collect(joining(" ")))
                .isEqualTo(rights);
        assertThat(Right.values())
                .filteredOn(right -> principal.may(right, "globex"))
                .containsExactly(Right.SIGN_IN);
        assertThat(Right.values()).noneMatch(right -> principal.may(right, new StreamName("globex", "app")));
        assertThat(principal.mayQuery()).isEqualTo(rights.contains("READ"));
    }

    @Test
    void tablesGoByTheirOrganizationAndStream() {
        Principal viewer = of(Principal.Scope.ACCOUNT, Role.VIEWER, "app", "Web-API*");
        assertThat(List.of("acme", "acme_traces", "acme_metrics")).allMatch(viewer::mayReadSchema);
        assertThat(List.of("globex", "acme_", "acme_logs", "acme_traces_metrics", "_traces", ""))
                .noneMatch(viewer::mayReadSchema);
        assertThat(List.of("app", "app$files", "web_api", "web_api_v2$partitions"))
                .allMatch(table -> viewer.mayReadTable("acme", table))
                .noneMatch(table -> viewer.mayReadTable("globex", table));
        assertThat(List.of("app2", "my_app", "pay$app", "pay$files", "$files", "web"))
                .noneMatch(table -> viewer.mayReadTable("acme", table));
    }

    @Test
    void patternsMatchAsTheFileSystemsDo() {
        Random random = new Random(5);
        int matches = 0;
        for (int round = 0; round < 5000; round++) {
            List<String> patterns = List.of(text(random, "ab_:*?"), text(random, "ab_:*?"));
            String name = text(random, "ab_:");
            boolean expected = FileSystems.getDefault()
                    .getPathMatcher("glob:{" + String.join(",", patterns) + "}")
                    .matches(Path.of(name));
            assertThat(StreamPatterns.of(patterns).covers(name))
                    .as("%s %s", patterns, name)
                    .isEqualTo(expected);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isBetween(500, 4500);
    }

    private static String text(Random random, String letters) {
        return random.ints(random.nextInt(1, 5), 0, letters.length())
                .mapToObj(index -> letters.substring(index, index + 1))
                .collect(joining());
    }

    @Test
    void aPatternIsNeverARegularExpression() {
        assertThat(StreamPatterns.of(List.of("a|b", "[a-z]+", "."))).hasToString("a_b,_a_z_,_");
        // A matcher that backtracks would never end.
        assertThat(StreamPatterns.of(List.of("*a".repeat(90) + "b")).covers("a".repeat(200)))
                .isFalse();
    }

    @Test
    void noPatternIsNotTakenForEveryStream() {
        for (List<String> patterns : List.of(List.<String>of(), List.of(""), List.of(" , "))) {
            assertThatThrownBy(() -> StreamPatterns.of(patterns)).hasMessageContaining("* is every stream");
        }
    }
}
