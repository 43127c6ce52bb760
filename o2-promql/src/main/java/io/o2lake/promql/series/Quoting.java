package io.o2lake.promql.series;

/** Writes text and names so that PromQL reads them back. */
public final class Quoting {
    private Quoting() {}

    public static String labelName(String name) {
        return isPlainMetricName(name) && name.indexOf(':') < 0 ? name : quote(name);
    }

    public static boolean isPlainMetricName(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == ':';
            if (!letter && !(i > 0 && c >= '0' && c <= '9')) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            int escape = "\007\b\f\n\r\t\013\\\"".indexOf(c);
            if (escape >= 0) {
                quoted.append('\\').append("abfnrtv\\\"".charAt(escape));
            } else if (Character.isISOControl(c)) {
                quoted.append(String.format(c < 0x80 ? "\\x%02x" : "\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append('"').toString();
    }
}
