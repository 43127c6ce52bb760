package io.o2lake.format.text;

import com.google.common.base.Utf8;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import java.lang.Character.UnicodeScript;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Set;
import org.apache.lucene.util.BytesRefBuilder;

/** Classifies and folds the characters of UTF-8 text. Invalid bytes are separators, so nothing here throws. */
public final class Characters {
    /** Neither letter nor digit. */
    static final int SEPARATOR = 0;
    /** A letter or digit that joins its neighbours in one token. The other flags say more about it. */
    static final int JOINS = 1;
    /** A letter that is a token by itself. */
    static final int CJK = 2;

    public static final int DIGIT = 4;
    public static final int CAPITAL = 8;
    public static final int NOT_HEX = 16;
    public static final int NOT_ASCII = 32;

    static final byte[] ASCII_KINDS = new byte[128];

    // The kinds of the basic plane with KNOWN set, each filled in when first needed. Threads may race, as all agree.
    private static final byte[] KINDS = new byte[1 << 16];
    private static final int KNOWN = 64;
    private static final int INVALID = 0xFFFD;
    private static final Set<UnicodeScript> CJK_SCRIPTS = EnumSet.of(
            UnicodeScript.HAN,
            UnicodeScript.HIRAGANA,
            UnicodeScript.KATAKANA,
            UnicodeScript.HANGUL,
            UnicodeScript.BOPOMOFO);
    // Japanese length and voicing marks, which Unicode assigns to no script.
    private static final String KANA_MARKS = "ーｰﾞﾟ";

    static {
        for (int codePoint = 0; codePoint < ASCII_KINDS.length; codePoint++) {
            ASCII_KINDS[codePoint] = (byte) computeKind(codePoint);
        }
    }

    private Characters() {}

    /** Letters include the vowel signs of Indic scripts, without which their words would fall apart. */
    public static boolean isLetterOrDigit(int codePoint) {
        return Character.isAlphabetic(codePoint) || Character.isDigit(codePoint);
    }

    static int kind(int codePoint) {
        if (codePoint >= KINDS.length) {
            return computeKind(codePoint);
        }
        int kind = KINDS[codePoint];
        if (kind == 0) {
            kind = computeKind(codePoint) | KNOWN;
            KINDS[codePoint] = (byte) kind;
        }
        return kind & ~KNOWN;
    }

    private static int computeKind(int codePoint) {
        if (!isLetterOrDigit(codePoint)) {
            return SEPARATOR;
        }
        if (codePoint >= 0x1100 && isCjk(codePoint)) {
            return CJK | NOT_HEX | NOT_ASCII;
        }
        return JOINS
                | (Character.isDigit(codePoint) ? DIGIT : 0)
                | (Character.toLowerCase(codePoint) != codePoint ? CAPITAL : 0)
                | (HexFormat.isHexDigit(codePoint) ? 0 : NOT_HEX)
                | (codePoint < 128 ? 0 : NOT_ASCII);
    }

    private static boolean isCjk(int codePoint) {
        return Character.isIdeographic(codePoint)
                || CJK_SCRIPTS.contains(UnicodeScript.of(codePoint))
                || KANA_MARKS.indexOf(codePoint) >= 0;
    }

    static int fold(int codePoint) {
        if (codePoint < 128) {
            return codePoint >= 'A' && codePoint <= 'Z' ? codePoint + 32 : codePoint;
        }
        return Character.toLowerCase(Character.toUpperCase(codePoint));
    }

    /** Appends text with its case folded. */
    public static void fold(byte[] text, int start, int end, BytesRefBuilder folded) {
        for (int position = start; position < end; position = next(text, position, end)) {
            int codePoint = fold(codePointAt(text, position, end));
            if (codePoint < 128) {
                folded.append((byte) codePoint);
            } else {
                folded.grow(folded.length() + 4);
                folded.setLength(folded.length()
                        + SliceUtf8.setCodePointAt(codePoint, Slices.wrappedBuffer(folded.bytes()), folded.length()));
            }
        }
    }

    static int codePointAt(byte[] text, int position, int end) {
        if (text[position] >= 0) {
            return text[position];
        }
        int length = length(text, position, end);
        int codePoint = text[position] & (0x7F >> length);
        for (int index = 1; index < length; index++) {
            codePoint = (codePoint << 6) | (text[position + index] & 0x3F);
        }
        return length == 1 ? INVALID : codePoint;
    }

    /** Where the character after the one at {@code position} starts. */
    static int next(byte[] text, int position, int end) {
        return position + (text[position] >= 0 ? 1 : length(text, position, end));
    }

    /** The length of a character beyond ASCII. Each invalid byte is a character of its own. */
    private static int length(byte[] text, int position, int end) {
        int length = Integer.numberOfLeadingZeros(~text[position] << 24 | 1);
        // Most scripts, and nearly all of CJK: only after E0 and ED is any continuation invalid.
        if (length == 3 && end - position >= 3 && text[position] != (byte) 0xE0 && text[position] != (byte) 0xED) {
            return isContinuation(text[position + 1]) && isContinuation(text[position + 2]) ? 3 : 1;
        }
        return length <= Math.min(4, end - position) && Utf8.isWellFormed(text, position, length) ? length : 1;
    }

    static int codePointBefore(byte[] text, int start, int position) {
        int previous = position - 1;
        while (previous > start && position - previous < 4 && isContinuation(text[previous])) {
            previous--;
        }
        return next(text, previous, position) == position ? codePointAt(text, previous, position) : INVALID;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /** Whether no token spans the position. */
    static boolean isTokenBoundary(byte[] text, int start, int position, int end) {
        return position == start
                || position == end
                || (kind(codePointBefore(text, start, position)) & kind(codePointAt(text, position, end)) & JOINS) == 0;
    }

    /** Whether a camelCase part starts here, inside a token: at a capital after a non-capital or before lower case. */
    static boolean isPartBoundary(byte[] text, int start, int position, int end) {
        if ((kind(codePointAt(text, position, end)) & CAPITAL) == 0) {
            return false;
        }
        int next = next(text, position, end);
        int following = next < end ? codePointAt(text, next, end) : ' ';
        return (kind(codePointBefore(text, start, position)) & CAPITAL) == 0
                || ((kind(following) & JOINS) != 0 && Character.isLowerCase(following));
    }
}
