package io.o2lake.gateway.dialect;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Chars;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTokenManager;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.SimpleCharStream;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.parser.feature.FeatureConfiguration;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Reads one query, and builds the parts of one from a request's names and values. */
public final class Parser {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Parser() {}

    public static Select parse(String sql) {
        Tokens tokens = new Tokens(sql);
        CCJSqlParser parser = new CCJSqlParser(tokens) {
            @Override
            public FeatureConfiguration getConfiguration() {
                return tokens.configuration;
            }
        };
        // It backtracks, and a query can be made to take it long.
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        done.orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).exceptionally(_ -> parser.interrupted = true);
        try {
            List<Statement> statements = parser.Statements();
            checkArgument(
                    statements.size() == 1 && statements.getFirst() instanceof Select, "The SQL must be one SELECT");
            return (Select) statements.getFirst();
        } catch (ParseException e) {
            checkArgument(!parser.interrupted, "The SQL is too intricate to read in %s s", PATIENCE.toSeconds());
            throw new IllegalArgumentException("The SQL cannot be read" + place(e), e);
        } catch (TokenMgrException e) {
            throw new IllegalArgumentException(
                    "The SQL has an unclosed quote, or a character that cannot stand there: " + e.getMessage(), e);
        } finally {
            done.complete(true);
        }
    }

    private static String place(ParseException failure) {
        Token token = failure.currentToken == null ? null : failure.currentToken.next;
        if (token == null) {
            return ": " + failure.getMessage();
        }
        return token.kind == CCJSqlParserConstants.EOF
                ? ": it ends too early"
                : " from '%s' on, at line %s, column %s".formatted(token.image, token.beginLine, token.beginColumn);
    }

    /**
     * The library would also end a statement at two blank lines, reserve the words of other dialects, and end a text at
     * a doubled quote that follows a backslash.
     */
    private static final class Tokens extends CCJSqlParserTokenManager {
        private static final Pattern ORDINARY_NAMES = Pattern.compile(
                "absent|approximate|bool|check|csv|day|errors|excludes|extend|fbv|final|force|foreign|hour|import|includes|key|minus"
                        + "|month|nextval|nocycle|number|output|pivot|preferring|prior|returns|sample|script|sel|settings|statement"
                        + "|unique|unknown|use|uuid|verify|xor|year",
                Pattern.CASE_INSENSITIVE);

        /** A character that the SQL lacks, which the library gets in place of each backslash. */
        private final char standIn;

        Tokens(String sql) {
            BitSet used = new BitSet();
            sql.chars().forEach(used::set);
            char unused = Chars.checkedCast(used.nextClearBit('\uE000'));
            super(new SimpleCharStream(new StringProvider(sql.replace('\\', unused) + " "), 1, 1));
            standIn = unused;
            configuration = new FeatureConfiguration();
        }

        @Override
        public Token getNextToken() {
            Token token = super.getNextToken();
            while (token.kind == ST_SEMICOLON && token.image.isBlank()) {
                token = super.getNextToken();
            }
            token.image = token.image.replace(standIn, '\\');
            if (ORDINARY_NAMES.matcher(token.image).matches()) {
                token.kind = S_IDENTIFIER;
            }
            return token;
        }
    }

    /** A name as its writer means it. */
    static String name(String written) {
        String quote = written.substring(0, 1);
        return quote.equals("\"") || quote.equals("`")
                ? written.substring(1, written.length() - 1).replace(quote + quote, quote)
                : written.toLowerCase(Locale.ROOT);
    }

    static String text(StringValue literal) {
        if (literal.getPrefix() != null) {
            throw unsupported(literal);
        }
        return literal.getValue().replace("''", "'");
    }

    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The library's constructor would split the name at its dots. */
    public static Column column(String name) {
        return new Column(List.of(quoted(name)));
    }

    public static void orderBy(PlainSelect select, String column, boolean ascending) {
        select.addOrderByElements(
                new OrderByElement().withExpression(column(column)).withAsc(ascending));
    }

    public static StringValue literal(String text) {
        return new StringValue().withValue(text.replace("'", "''"));
    }

    static IllegalArgumentException unsupported(Object node) {
        return new IllegalArgumentException(
                "This is not supported: " + Ascii.truncate(node.toString().strip(), 200, "…"));
    }

    /** The library reads many dialects. A node that prints unlike a copy of its known parts has a clause that would be lost. */
    static void checkUnderstood(Object node, Object knownParts) {
        String written = node.toString();
        String known = knownParts.toString();
        if (!written.equals(known)) {
            int start = written.lastIndexOf(
                    ' ', Strings.commonPrefix(written, known).length());
            throw unsupported(written.substring(Math.max(0, start)));
        }
    }
}
