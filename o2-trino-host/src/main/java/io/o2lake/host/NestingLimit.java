package io.o2lake.host;

import com.google.common.base.CharMatcher;
import io.trino.grammar.sql.SqlBaseLexer;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.tree.NodeLocation;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Token;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** At each open bracket Trino's parser looks ahead to the closing one, so it would take minutes to run out of stack. */
final class NestingLimit implements MethodInterceptor {
    static final int MAX_DEPTH = 500;

    private static final CharMatcher OPENING = CharMatcher.anyOf("([");
    private static final CharMatcher CLOSING = CharMatcher.anyOf(")]");

    @Override
    public @Nullable Object invoke(MethodInvocation parsing) throws Throwable {
        String sql = (String) parsing.getArguments()[0];
        if (OPENING.countIn(sql) > MAX_DEPTH) {
            check(sql);
        }
        return parsing.proceed();
    }

    /** By tokens, as brackets in text and comments do not count. */
    private static void check(String sql) {
        Lexer lexer = new SqlBaseLexer(CharStreams.fromString(sql));
        lexer.removeErrorListeners();
        int depth = 0;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (CLOSING.matchesAllOf(token.getText())) {
                depth--;
            } else if (OPENING.matchesAllOf(token.getText()) && ++depth > MAX_DEPTH) {
                throw new ParsingException(
                        "Brackets are nested deeper than the limit of " + MAX_DEPTH,
                        new NodeLocation(token.getLine(), token.getCharPositionInLine() + 1));
            }
        }
    }
}
