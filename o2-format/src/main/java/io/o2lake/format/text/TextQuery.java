package io.o2lake.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.airlift.slice.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parsed {@code match_all} argument. Any string is a query, so neither parsing nor matching throws. */
public final class TextQuery implements TextCondition {
    // A quoted phrase, or else anything up to the next space. The separator of fields is a space here.
    private static final Pattern TERM =
            Pattern.compile("\"([^\"\\x1F]*+)\"(?![^\\s\\x1F])|[^\\s\\x1F]++", Pattern.UNICODE_CHARACTER_CLASS);
    private static final CharMatcher STAR = CharMatcher.is('*');

    private final List<QueryTerm> terms = new ArrayList<>();

    public TextQuery(String query) {
        for (Matcher term = TERM.matcher(query); term.find(); ) {
            String quoted = term.group(1);
            if (quoted == null) {
                addUnquoted(term.group());
            } else if (!quoted.isEmpty()) {
                terms.add(new QueryTerm(quoted, true, false, false));
            }
        }
    }

    private void addUnquoted(String term) {
        String text = STAR.trimFrom(term);
        if (text.isEmpty()) {
            return;
        }
        boolean openStart = term.startsWith("*");
        boolean openEnd = term.endsWith("*");
        byte[] bytes = text.getBytes(UTF_8);
        Tokenizer tokens = new Tokenizer();
        tokens.reset(bytes, 0, bytes.length);
        boolean hasToken = tokens.next();
        int start = tokens.start();
        int end = tokens.end();
        // Punctuation around a single token is not part of it, unless it stands between the token and a star.
        boolean oneToken = hasToken && !tokens.next() && !(openStart && start > 0) && !(openEnd && end < bytes.length);
        terms.add(new QueryTerm(
                oneToken ? new String(bytes, start, end - start, UTF_8) : text, !oneToken, openStart, openEnd));
    }

    /** The conditions, which must all hold. Without any, every row that has text matches. */
    @Override
    public List<QueryTerm> terms() {
        return terms;
    }

    @Override
    public boolean isDecidedByTerms() {
        return true;
    }

    @Override
    public boolean matches(Slice text) {
        int start = text.byteArrayOffset();
        for (QueryTerm term : terms) {
            if (!term.occursIn(text.byteArray(), start, start + text.length())) {
                return false;
            }
        }
        return true;
    }
}
