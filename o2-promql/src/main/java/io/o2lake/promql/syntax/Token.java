package io.o2lake.promql.syntax;

import io.o2lake.promql.series.Quoting;
import java.util.Locale;

/** @param text as written, except that a string has lost its quotes and escapes */
record Token(Kind kind, String text, int position) {
    enum Kind {
        WORD,
        NUMBER,
        DURATION,
        STRING,
        SYMBOL,
        END
    }

    /** Keywords may be in any case. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
    }

    String describe() {
        String quoted = Quoting.quote(text);
        return switch (kind) {
            case WORD -> "identifier " + quoted;
            case NUMBER -> "number " + quoted;
            case DURATION -> "duration " + quoted;
            case STRING -> "string " + quoted;
            case SYMBOL -> Operator.of(text) == null ? quoted : "<op:" + text + ">";
            case END -> "end of input";
        };
    }
}
