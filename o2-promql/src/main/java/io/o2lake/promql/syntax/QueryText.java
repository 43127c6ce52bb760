package io.o2lake.promql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.o2lake.promql.QueryException;

/** Names places in a query. */
public record QueryText(String text) {
    /** Line and column, from 1. As in Prometheus, a column counts bytes. */
    public String place(int position) {
        String before = text.substring(0, position);
        String line = before.substring(before.lastIndexOf('\n') + 1);
        return (CharMatcher.is('\n').countIn(before) + 1) + ":" + (line.getBytes(UTF_8).length + 1);
    }

    public QueryException error(int position, String message) {
        return new QueryException(QueryException.Kind.INVALID, place(position) + ": parse error: " + message);
    }
}
