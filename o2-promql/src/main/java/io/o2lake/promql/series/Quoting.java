package io.o2lake.promql.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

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
            } else if (isStrayByte(c)) {
                quoted.append(String.format("\\x%02x", c & 0xff));
            } else if (Character.isISOControl(c)) {
                quoted.append(String.format(c < 0x80 ? "\\x%02x" : "\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append('"').toString();
    }

    /** UTF-8, but a byte that is no part of a character becomes a lone surrogate, which {@link #quote} gives back. */
    public static String decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (Character.MIN_LOW_SURROGATE | (in.get() & 0xff)));
        }
        return out.flip().toString();
    }

    public static boolean isValidLabelName(String name) {
        return !name.isEmpty() && name.codePoints().noneMatch(Quoting::isStrayByte);
    }

    private static boolean isStrayByte(int codePoint) {
        return Character.getType(codePoint) == Character.SURROGATE;
    }
}
