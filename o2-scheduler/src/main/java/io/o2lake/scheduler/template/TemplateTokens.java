package io.o2lake.scheduler.template;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template as a row of tokens. Each piece of plain text stands where an action ends. */
final class TemplateTokens {
    private static final Pattern OPENING = Pattern.compile("\\{\\{(-\\s)?");
    private static final Pattern TOKEN = Pattern.compile(
            "(?<closing>(?:\\s+(?<trim>-))?\\s*+}})|\\s*+(?:/\\*.*?\\*/|(?<word>\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|`[^`]*+`|:=|[=|(),]"
                    + "|[-+]?\\d[\\d.]*+(?:[eE][-+]?\\d++)?|[$.\\p{L}_][\\p{L}\\d_.]*+))",
            Pattern.DOTALL);

    /** @param attached whether no space comes before it */
    record Token(boolean isText, String text, boolean attached) {
        boolean is(String word) {
            return !isText && text.equals(word);
        }
    }

    private TemplateTokens() {}

    static Deque<Token> of(String template) {
        Deque<Token> tokens = new ArrayDeque<>();
        Matcher opening = OPENING.matcher(template);
        Matcher token = TOKEN.matcher(template);
        int position = 0;
        boolean trimStart = false;
        while (true) {
            boolean hasAction = opening.find(position);
            String text = template.substring(position, hasAction ? opening.start() : template.length());
            text = trimStart ? text.stripLeading() : text;
            tokens.add(new Token(true, hasAction && opening.group(1) != null ? text.stripTrailing() : text, false));
            if (!hasAction) {
                return tokens;
            }
            position = opening.end();
            do {
                checkArgument(
                        token.region(position, template.length()).lookingAt(),
                        "the action '%s' is not closed, or cannot be read",
                        Ascii.truncate(template.substring(opening.start()), 40, "…"));
                if (token.group("word") != null) {
                    tokens.add(new Token(false, token.group("word"), token.start("word") == position));
                }
                position = token.end();
            } while (token.group("closing") == null);
            trimStart = token.group("trim") != null;
        }
    }
}
