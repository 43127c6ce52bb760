package io.o2lake.cli;

import java.util.regex.Pattern;

/** Keeps stored text from sending control characters to a terminal. */
public final class Printable {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Printable() {}

    /** Line breaks and tabs stay, so that stack traces and plans read as they should. */
    public static String of(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\n\t".contains(found.group())
                        ? found.group()
                        : "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
