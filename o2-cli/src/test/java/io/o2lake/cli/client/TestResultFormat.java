package io.o2lake.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TestResultFormat {
    private static final String TWO_ROWS =
            "SELECT 1 AS n, 'größe \"x\"' AS message, 0.5 AS took UNION ALL SELECT 9007199254740993, NULL, NULL";

    @Test
    void testATableIsAligned() throws Exception {
        assertThat(write(ResultFormat.TABLE, TWO_ROWS)).isEqualTo("""
                n                 message    took
                ----------------  ---------  ----
                1                 größe "x"  0.5
                9007199254740993  NULL       NULL
                """);
    }

    @Test
    void testJsonIsAnObjectALine() throws Exception {
        assertThat(write(ResultFormat.JSON, TWO_ROWS)).isEqualTo("""
                {"n":1,"message":"größe \\"x\\"","took":0.5}
                {"n":9007199254740993,"message":null,"took":null}
                """);
    }

    @Test
    void testNoRows() throws Exception {
        assertThat(write(ResultFormat.TABLE, "SELECT 1 AS total WHERE false")).isEqualTo("total\n-----\n");
        assertThat(write(ResultFormat.JSON, "SELECT 1 AS total WHERE false")).isEmpty();
    }

    @Test
    void testRowsPastThoseThatSetTheWidthsAreAllThere() throws Exception {
        String sql = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 2500) SELECT n FROM t";
        assertThat(write(ResultFormat.TABLE, sql).lines().skip(2).toList())
                .isEqualTo(IntStream.rangeClosed(1, 2500)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    @Test
    void testALongValueIsWholeAndWidensItsColumnOnlySoFar() throws Exception {
        String value = "x".repeat(200);
        assertThat(write(ResultFormat.TABLE, "SELECT '%s' AS a, 1 AS b".formatted(value))
                        .lines())
                .containsExactly("a" + " ".repeat(81) + "b", "-".repeat(80) + "  -", value + "  1");
    }

    @Test
    void testControlCharactersNeverReachTheTerminal() throws Exception {
        String value = "\u001b[2J\u009b2J\u007f\r$1\\\n\tend";
        String sql = "SELECT '%s' AS \"a\u009b\"".formatted(value);
        assertThat(write(ResultFormat.TABLE, sql))
                .startsWith("a\\u009b\n")
                .endsWith("\\u001b[2J\\u009b2J\\u007f\\u000d$1\\\n\tend\n");
        String json = write(ResultFormat.JSON, sql);
        assertThat(json.stripTrailing()).doesNotContainPattern("\\p{Cc}");
        assertThat(new ObjectMapper().readTree(json).path("a\u009b").asText()).isEqualTo(value);
    }

    private static String write(ResultFormat format, String sql) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            StringWriter out = new StringWriter();
            format.write(statement.executeQuery(sql), out);
            return out.toString();
        }
    }
}
