package io.o2lake.gateway.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.ExecuteImmediate;
import io.trino.sql.tree.StringLiteral;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

final class TestSql {
    private static final String AWKWARD = "it's ? \"x\" -- \\ \n; é";

    private static ExecuteImmediate parse(Sql sql) {
        return (ExecuteImmediate) new SqlParser().createStatement(sql.toStatement());
    }

    @Test
    void valuesStayOutOfTheText() {
        ExecuteImmediate statement = parse(Sql.of(
                "SELECT ? FROM t WHERE ?",
                Sql.name(AWKWARD),
                Sql.allOf(List.of(
                        Sql.of("a IN (?) OR b", List.of(AWKWARD, Long.MIN_VALUE)),
                        Sql.anyOf(List.of(
                                Sql.of("c = ?", Double.NaN), Sql.of("d < ?", Instant.ofEpochSecond(1, 2000))))))));

        assertThat(statement.getStatement().getValue())
                .isEqualTo(
                        "SELECT \"it's ? \"\"x\"\" -- \\ \n; é\" FROM t WHERE (a IN (?, ?) OR b) AND (((c = ?) OR (d < ?)))");
        assertThat(((StringLiteral) statement.getParameters().getFirst()).getValue())
                .isEqualTo(AWKWARD);
        assertThat(statement.getParameters().subList(1, 4))
                .map(Object::toString)
                .containsExactly("-9223372036854775808", "DOUBLE 'NaN'", "TIMESTAMP '1970-01-01 00:00:01.000002 UTC'");
    }

    @Test
    void aUsersConditionStaysOneExpression() {
        assertThat(Sql.expression("a = 'b?' or c -- note")).hasToString("(((a = 'b?') OR c))");
        for (String written :
                List.of("a) OR (b", "a; SELECT 1", "a GROUP BY b", "a = ?", "", "(".repeat(100), "(".repeat(100_000))) {
            assertThatThrownBy(() -> Sql.expression(written))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("The condition");
        }
    }
}
