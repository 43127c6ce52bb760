package io.o2lake.gateway.sql;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Verify.verify;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.VerifyException;
import com.google.errorprone.annotations.CompileTimeConstant;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Parameter;
import io.trino.sql.util.AstUtils;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement or a part of one, whose values stay apart from its text until Trino has parsed it. */
public final class Sql {
    private static final int MAX_PARENTHESES = 100;
    private static final SqlParser PARSER = new SqlParser();
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final String text;
    private final List<String> literals;

    private Sql(String text, List<String> literals) {
        this.text = text;
        this.literals = literals;
    }

    /**
     * Each question mark of the template takes one argument: another {@code Sql}, which is put in its place; text, a
     * number, a boolean or an {@link Instant}, which is bound; or a collection of those, which gives a list.
     */
    public static Sql of(@CompileTimeConstant String template, Object... arguments) {
        List<String> pieces = Splitter.on('?').splitToList(template);
        verify(pieces.size() == arguments.length + 1, "%s arguments for %s", arguments.length, template);
        List<Sql> parts = new ArrayList<>();
        for (int index = 0; index < pieces.size(); index++) {
            parts.add(new Sql(pieces.get(index), List.of()));
            if (index < arguments.length) {
                parts.add(argument(arguments[index]));
            }
        }
        return joined("", parts);
    }

    private static Sql argument(Object value) {
        return switch (value) {
            case Sql sql -> sql;
            case Collection<?> values ->
                joined(", ", values.stream().map(Sql::argument).toList());
            case String string -> bound(quote(string));
            case Long _, Integer _, Boolean _ -> bound(value.toString());
            case Double number -> bound("DOUBLE '" + number + "'");
            case Instant time -> bound(literal(time).text);
            default -> throw new VerifyException("cannot bind a " + value.getClass());
        };
    }

    private static Sql bound(String literal) {
        return new Sql("?", List.of(literal));
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Quoted in place. Unlike two bound values, two such can be the same expression to a GROUP BY. */
    public static Sql literal(String text) {
        return new Sql(quote(text), List.of());
    }

    public static Sql literal(long number) {
        return new Sql(Long.toString(number), List.of());
    }

    public static Sql literal(Instant time) {
        return new Sql("TIMESTAMP '" + TIMESTAMP.format(time) + " UTC'", List.of());
    }

    public static Sql list(List<Sql> items) {
        return joined(", ", items);
    }

    /** A column or table, whatever its name holds. */
    public static Sql name(String... parts) {
        return new Sql(
                Stream.of(parts)
                        .map(part -> '"' + part.replace("\"", "\"\"") + '"')
                        .collect(joining(".")),
                List.of());
    }

    /**
     * An expression that a user wrote, which can change nothing around it.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public static Sql expression(String written) {
        // Trino's parser takes a minute to give up on some thousands.
        checkArgument(
                CharMatcher.is('(').countIn(written) <= MAX_PARENTHESES,
                "The condition has more than the limit of %s parentheses",
                MAX_PARENTHESES);
        Expression parsed;
        try {
            parsed = PARSER.createExpression(written);
        } catch (ParsingException e) {
            throw new IllegalArgumentException("The condition is not an SQL expression: " + e.getMessage(), e);
        }
        checkArgument(
                AstUtils.preOrder(parsed).noneMatch(Parameter.class::isInstance),
                "The condition cannot have parameters");
        return new Sql("(" + ExpressionFormatter.formatExpression(parsed) + ")", List.of());
    }

    public static Sql allOf(List<Sql> conditions) {
        return conditions.isEmpty() ? of("true") : of("(?)", joined(") AND (", conditions));
    }

    public static Sql anyOf(List<Sql> conditions) {
        return conditions.isEmpty() ? of("false") : of("((?))", joined(") OR (", conditions));
    }

    private static Sql joined(String separator, List<Sql> parts) {
        return new Sql(
                parts.stream().map(part -> part.text).collect(joining(separator)),
                parts.stream().flatMap(part -> part.literals.stream()).toList());
    }

    /** How Trino's protocol binds values in one call. */
    String toStatement() {
        return literals.isEmpty() ? text : "EXECUTE IMMEDIATE " + quote(text) + " USING " + String.join(", ", literals);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sql sql && text.equals(sql.text) && literals.equals(sql.literals);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return toStatement();
    }
}
