package io.o2lake.format.samples;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.o2lake.format.record.BadRecordException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.lucene.util.ArrayUtil;

/**
 * The labels of one series as they are being read. It is reused. Stored, they are a JSON object in one spelling: names
 * in the order of their bytes, no white space, no empty values, and only {@code "}, {@code \} and control characters
 * escaped. So equal sets have equal bytes.
 */
public final class LabelSet {
    public static final Slice NAME = utf8Slice("__name__");
    private static final int MAX_LABELS = 256;
    private static final int MAX_BYTES = 64 << 10;
    private static final int ESCAPE_BYTES = 6;

    private final Slice[] names = new Slice[MAX_LABELS];
    private final Slice[] values = new Slice[MAX_LABELS];
    private int size;
    private Slice metric = Slices.EMPTY_SLICE;
    private byte[] json = new byte[256];
    private long shape;

    public void clear() {
        size = 0;
        metric = Slices.EMPTY_SLICE;
    }

    public void copyFrom(LabelSet other) {
        size = other.size;
        metric = other.metric;
        System.arraycopy(other.names, 0, names, 0, size);
        System.arraycopy(other.values, 0, values, 0, size);
    }

    /** For protocols in which a name may come only once. */
    public void add(Slice name, Slice value) throws BadRecordException {
        if (put(name, value)) {
            throw new BadRecordException(
                    "it has the label '%s' twice".formatted(Ascii.truncate(name.toStringUtf8(), 100, "...")));
        }
    }

    /** Tells whether it replaced a value. */
    public boolean put(Slice name, Slice value) throws BadRecordException {
        if (name.equals(NAME)) {
            boolean replaces = metric.length() > 0;
            metric = value;
            return replaces;
        }
        if (name.length() == 0) {
            throw new BadRecordException("it has a label without a name");
        }
        int at = size;
        for (; at > 0; at--) {
            int order = names[at - 1].compareTo(name);
            if (order == 0) {
                values[at - 1] = value;
                return true;
            }
            if (order < 0) {
                break;
            }
        }
        if (size == MAX_LABELS) {
            throw new BadRecordException("it has more than the limit of %s labels".formatted(MAX_LABELS));
        }
        for (int index = size++; index > at; index--) {
            names[index] = names[index - 1];
            values[index] = values[index - 1];
        }
        names[at] = name;
        values[at] = value;
        return false;
    }

    /** The value of {@code __name__}, which is not among the others. */
    public Slice metric() {
        return metric;
    }

    /** Empty if there is no such label. */
    public Slice get(Slice name) {
        for (int index = 0; index < size; index++) {
            if (names[index].equals(name)) {
                return values[index];
            }
        }
        return Slices.EMPTY_SLICE;
    }

    public List<String> names() {
        return IntStream.range(0, size)
                .filter(index -> values[index].length() > 0)
                .mapToObj(index -> names[index].toStringUtf8())
                .toList();
    }

    /** A hash of {@link #names}, as of the last {@link #toJson}. */
    public long shape() {
        return shape;
    }

    /** The result is valid until the next call. */
    public Slice toJson() throws BadRecordException {
        int end = 0;
        shape = 0;
        for (int index = 0; index < size; index++) {
            int length = names[index].length() + values[index].length();
            if (length > MAX_BYTES - end) {
                throw new BadRecordException("its labels take more than the limit of 64 KiB");
            }
            if (values[index].length() > 0) {
                json = ArrayUtil.grow(json, end + ESCAPE_BYTES * length + 8);
                end = quote(values[index], ':', quote(names[index], ',', end));
                shape = XxHash64.hash(shape, names[index]);
            }
        }
        end = Math.max(end, 1);
        json[0] = '{';
        json[end++] = '}';
        Slice text = Slices.wrappedBuffer(json, 0, end);
        checkUtf8(text);
        return text;
    }

    public static void checkUtf8(Slice text) throws BadRecordException {
        if (!SliceUtf8.isAscii(text) && !Utf8.isWellFormed(text.byteArray(), text.byteArrayOffset(), text.length())) {
            throw new BadRecordException("it is not valid UTF-8");
        }
    }

    private int quote(Slice text, char separator, int start) {
        byte[] source = text.byteArray();
        byte[] out = json;
        int end = start;
        out[end++] = (byte) separator;
        out[end++] = '"';
        for (int index = text.byteArrayOffset(), limit = index + text.length(); index < limit; index++) {
            byte next = source[index];
            if (next == '"' || next == '\\' || (next & 0xE0) == 0) {
                System.arraycopy(
                        ("\\u" + HexFormat.of().toHexDigits((char) next)).getBytes(UTF_8), 0, out, end, ESCAPE_BYTES);
                end += ESCAPE_BYTES;
            } else {
                out[end++] = next;
            }
        }
        out[end++] = '"';
        return end;
    }

    /** Gives the names and values of stored labels, still escaped. No quote is within either. */
    public static void forEach(Slice json, BiConsumer<Slice, Slice> action) {
        for (int name = 2; name < json.length(); ) {
            int value = closingQuote(json, name) + 3;
            int end = closingQuote(json, value);
            action.accept(json.slice(name, value - 3 - name), json.slice(value, end - value));
            name = end + 3;
        }
    }

    private static int closingQuote(Slice json, int from) {
        byte[] bytes = json.byteArray();
        int index = json.byteArrayOffset() + from;
        while (bytes[index] != '"') {
            index++;
        }
        return index - json.byteArrayOffset();
    }

    public static String unescape(Slice stored) {
        String text = stored.toStringUtf8();
        if (text.indexOf('\\') < 0) {
            return text;
        }
        StringBuilder plain = new StringBuilder();
        for (int index = 0; index < text.length(); ) {
            boolean escape = text.charAt(index) == '\\';
            plain.append(
                    escape
                            ? (char) HexFormat.fromHexDigits(text, index + 2, index + ESCAPE_BYTES)
                            : text.charAt(index));
            index += escape ? ESCAPE_BYTES : 1;
        }
        return plain.toString();
    }
}
