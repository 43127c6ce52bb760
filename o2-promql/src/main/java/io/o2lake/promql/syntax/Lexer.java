package io.o2lake.promql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Token.Kind;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a query into tokens, one ahead of the parser. */
final class Lexer {
    private static final List<String> SYMBOLS = List.of(
            "==", "!=", "=~", "!~", "<=", ">=", "</", ">/", "<", ">", "=", "+", "-", "*", "/", "%", "^", "@", ",", ":",
            "(", ")", "[", "]", "{", "}");
    private static final Pattern NUMBER = Pattern.compile(
            "(?:0[xX][\\p{XDigit}_]++|(?:\\d[\\d_]*+\\.?+[\\d_]*+|\\.\\d[\\d_]*+)(?:[eE][+-]?\\d[\\d_]*+)?+)(?![\\w.])");
    private static final Pattern STRAY_UNDERSCORE = Pattern.compile("[._]_|_\\.|_$");

    private final QueryText query;
    private final String text;
    private int at;
    /** There a colon is not part of a name. */
    private boolean enclosed;

    private Token next;

    Lexer(QueryText query) {
        this.query = query;
        text = query.text();
        at = text.startsWith("\uFEFF") ? 1 : 0;
        next = scan();
    }

    Token peek() {
        return next;
    }

    Token take() {
        Token taken = next;
        next = scan();
        return taken;
    }

    boolean sees(String keyword) {
        return next.keyword().equals(keyword);
    }

    boolean accept(String keyword) {
        boolean seen = sees(keyword);
        if (seen) {
            take();
        }
        return seen;
    }

    /** Whether a parenthesis follows the token that is next. */
    boolean seesCall() {
        skipBlanks();
        return text.startsWith("(", at);
    }

    void expect(String symbol, String context) {
        if (!accept(symbol)) {
            throw unexpected(context, Quoting.quote(symbol));
        }
    }

    QueryException unexpected(String context, String expected) {
        return query.error(
                next.position(),
                "unexpected " + next.describe() + (context.isEmpty() ? "" : " in " + context)
                        + (expected.isEmpty() ? "" : ", expected " + expected));
    }

    private void skipBlanks() {
        boolean inComment = false;
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            inComment = c == '#' || (inComment && c != '\n' && c != '\r');
            if (!inComment && " \t\r\n".indexOf(c) < 0) {
                return;
            }
        }
    }

    private Token scan() {
        skipBlanks();
        int start = at;
        if (at == text.length()) {
            return new Token(Kind.END, "", start);
        }
        char c = text.charAt(at);
        if (c == '"' || c == '\'' || c == '`') {
            return new Token(Kind.STRING, string(c), start);
        }
        if (isDigit(c) || (c == '.' && at + 1 < text.length() && isDigit(text.charAt(at + 1)))) {
            return number();
        }
        if (isInWord(c)) {
            while (at < text.length() && isInWord(text.charAt(at))) {
                at++;
            }
            return new Token(Kind.WORD, text.substring(start, at), start);
        }
        for (String symbol : SYMBOLS) {
            if (text.startsWith(symbol, at)) {
                at += symbol.length();
                enclosed = c == '[' || c == '{' || (enclosed && c != ']' && c != '}');
                return new Token(Kind.SYMBOL, symbol, start);
            }
        }
        throw query.error(start, "unexpected character: '" + Character.toString(text.codePointAt(at)) + "'");
    }

    private Token number() {
        int start = at;
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        if (number.lookingAt() && !STRAY_UNDERSCORE.matcher(number.group()).find()) {
            at = number.end();
            return new Token(Kind.NUMBER, number.group(), start);
        }
        while (at < text.length()
                && (text.charAt(at) == '.' || (text.charAt(at) != ':' && isInWord(text.charAt(at))))) {
            at++;
        }
        String duration = text.substring(start, at);
        if (Durations.parse(duration).isEmpty()) {
            throw query.error(start, "bad number or duration syntax: " + Quoting.quote(duration));
        }
        return new Token(Kind.DURATION, duration, start);
    }

    /** Escapes stand for bytes, so that several may make one character. */
    private String string(char quote) {
        int start = at++;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (at < text.length() && (quote == '`' || text.charAt(at) != '\n')) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            if (c == quote) {
                return Quoting.decode(bytes.toByteArray());
            } else if (c == '\\' && quote != '`' && at < text.length()) {
                escape(quote, start, bytes);
            } else {
                bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
            }
        }
        throw query.error(start, quote == '`' ? "unterminated raw string" : "unterminated quoted string");
    }

    private void escape(char quote, int start, ByteArrayOutputStream bytes) {
        char c = text.charAt(at);
        int simple = ("abfnrtv\\" + quote).indexOf(c);
        if (simple >= 0) {
            at++;
            bytes.write(("\007\b\f\n\r\t\013\\" + quote).charAt(simple));
        } else if (c == 'u' || c == 'U') {
            at++;
            int code = digits(c == 'u' ? 4 : 8, 16, Character.MAX_CODE_POINT, start);
            bytes.writeBytes(Character.toString(code).getBytes(UTF_8));
        } else if (c == 'x') {
            at++;
            bytes.write(digits(2, 16, 255, start));
        } else if (isDigit(c)) {
            bytes.write(digits(3, 8, 255, start));
        } else {
            throw query.error(start, "unknown escape sequence U+%04X '%c'".formatted((int) c, c));
        }
    }

    private int digits(int count, int radix, int most, int start) {
        long code = 0;
        for (int i = 0; i < count; i++) {
            int digit = at < text.length() ? Character.digit(text.charAt(at++), radix) : -1;
            if (digit < 0) {
                throw query.error(start, "illegal character in escape sequence");
            }
            code = code * radix + digit;
        }
        if (code > most || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw query.error(start, "escape sequence is an invalid Unicode code point");
        }
        return (int) code;
    }

    private boolean isInWord(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || (c == ':' && !enclosed);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
