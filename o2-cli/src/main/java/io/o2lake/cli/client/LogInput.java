package io.o2lake.cli.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.primitives.Bytes;
import io.o2lake.format.record.JsonPrefix;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a log file into request bodies of whole records. A body's lines are numbered as the file's are. */
final class LogInput {
    enum Format {
        AUTO,
        JSON,
        TEXT
    }

    /** @param linesBefore how many lines of the file precede the body's first */
    record Piece(byte[] body, long linesBefore) {}

    private static final int PIECE_BYTES = 2 << 20;
    private static final int MAX_RECORD_BYTES = 64 << 20;
    // Input that trickles, as from tail -f, is sent this soon.
    private static final Duration PATIENCE = Duration.ofMillis(200);
    private static final byte[] GZIP_START = {0x1F, (byte) 0x8B};
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    // Stands for the part of an array that has been sent, so that the rest is framed as it would be in the whole.
    private static final byte[] ARRAY_SO_FAR = "[{}".getBytes(UTF_8);
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]|\\s*\\[\\s*]\\s*$");
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    private final InputStream in;
    private Format format;
    private byte[] window = new byte[PIECE_BYTES];
    private int length;
    private boolean insideArray;
    private boolean ended;
    private @Nullable IOException failure;
    private long linesBefore;

    LogInput(InputStream source, Format format) throws IOException {
        InputStream raw = new BufferedInputStream(source, 64 << 10);
        raw.mark(GZIP_START.length);
        boolean gzipped = Arrays.equals(raw.readNBytes(GZIP_START.length), GZIP_START);
        raw.reset();
        // A buffer after the decompressor would lose what it held when a file turns out to be cut off.
        this.in = gzipped ? new GZIPInputStream(raw, 64 << 10) : raw;
        this.format = format;
        length = in.readNBytes(window, 0, BYTE_ORDER_MARK.length);
        if (startsWith((byte) 0xFF, (byte) 0xFE) || startsWith((byte) 0xFE, (byte) 0xFF)) {
            throw new IOException("it is UTF-16; convert it first, as with iconv -f UTF-16 -t UTF-8");
        }
        if (startsWith(BYTE_ORDER_MARK)) {
            length = 0;
        }
    }

    private boolean startsWith(byte... prefix) {
        return Arrays.equals(window, 0, prefix.length, prefix, 0, prefix.length);
    }

    /** If reading fails, the whole records before that point are still given, and only then the failure. */
    Optional<Piece> next() throws IOException, InterruptedException {
        for (int examined = 0; ; examined = length) {
            fill(examined);
            if (format == Format.AUTO && (ended || length == window.length || hasTextLine())) {
                format = tellFormat(new String(window, 0, length, ISO_8859_1));
            }
            Optional<Piece> piece = switch (format) {
                case AUTO -> Optional.empty();
                case JSON -> cutJson();
                case TEXT -> cutText();
            };
            if (piece.isEmpty() && failure != null) {
                throw failure;
            }
            if (piece.isPresent() || ended) {
                return piece;
            }
            if (length == MAX_RECORD_BYTES) {
                throw new IOException(
                        "the record at line %s is far larger than the limit of 16 MiB".formatted(linesBefore + 1));
            }
            if (length == window.length) {
                window = Arrays.copyOf(window, length * 2);
            }
        }
    }

    private static Format tellFormat(String start) throws IOException {
        if (JSON_START.matcher(start).lookingAt()) {
            return Format.JSON;
        }
        // Taken for text, JSON logs under a banner would silently lose their fields and times.
        List<String> lines = start.lines().filter(line -> !line.isBlank()).toList();
        if (2 * lines.stream().filter(line -> line.startsWith("{\"")).count() > lines.size()) {
            throw new IOException(
                    "it starts with text but goes on as JSON; choose with --format json or --format text");
        }
        return Format.TEXT;
    }

    // More than an opening bracket or two must have come before the format can be told.
    private boolean hasTextLine() {
        return IntStream.range(0, length)
                .anyMatch(index -> window[index] > ' ' && window[index] != '[' && window[index] != '{');
    }

    /** Waits as long as it takes for bytes past the {@code examined} ones, and then only briefly for more. */
    private void fill(int examined) throws InterruptedException {
        try {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (!ended && length < window.length) {
                if (length == examined || in.available() > 0) {
                    int count = in.read(window, length, window.length - length);
                    deadline = length == examined ? System.nanoTime() + PATIENCE.toNanos() : deadline;
                    ended = count < 0;
                    length += Math.max(count, 0);
                } else if (System.nanoTime() - deadline < 0) {
                    Thread.sleep(1);
                } else {
                    return;
                }
            }
        } catch (IOException e) {
            failure = e;
            ended = true;
        }
    }

    private boolean isComplete() {
        return ended && failure == null;
    }

    private Optional<Piece> cutJson() throws IOException {
        JsonPrefix prefix = isComplete() ? new JsonPrefix(length, false) : JsonPrefix.of(window, length);
        // The stand-in by itself is no record.
        if (prefix.length() <= (prefix.insideArray() ? ARRAY_SO_FAR.length : 0)) {
            return Optional.empty();
        }
        byte[] body = Arrays.copyOf(window, prefix.length() + 1);
        body[prefix.length()] = (byte) (prefix.insideArray() ? ']' : ' ');
        if (insideArray) {
            blankSentElements(body);
        }
        Piece piece = take(body, prefix.length());
        insideArray = prefix.insideArray();
        if (insideArray) {
            System.arraycopy(window, 0, window, ARRAY_SO_FAR.length, length);
            System.arraycopy(ARRAY_SO_FAR, 0, window, 0, ARRAY_SO_FAR.length);
            length += ARRAY_SO_FAR.length;
        }
        return Optional.of(piece);
    }

    /** Leaves the opening bracket, and removes the stand-in and its comma. */
    private static void blankSentElements(byte[] body) {
        Arrays.fill(body, 1, ARRAY_SO_FAR.length, (byte) ' ');
        IntStream.range(ARRAY_SO_FAR.length, body.length)
                .filter(index -> !Character.isWhitespace(body[index]))
                .limit(1)
                .filter(index -> body[index] == ',')
                .forEach(comma -> body[comma] = ' ');
    }

    private Optional<Piece> cutText() throws IOException {
        int end =
                isComplete() ? length : Bytes.asList(window).subList(0, length).lastIndexOf((byte) '\n') + 1;
        if (end == 0) {
            return Optional.empty();
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream(end + end / 4);
        try (JsonGenerator json = JSON.createGenerator(body)) {
            for (int start = 0, stop; start < end; start = stop + 1) {
                boolean blank = true;
                for (stop = start; stop < end && window[stop] != '\n'; stop++) {
                    blank &= window[stop] == ' ' || window[stop] == '\t' || window[stop] == '\r';
                }
                if (!blank) {
                    json.writeStartObject();
                    json.writeFieldName("message");
                    // The bytes go as they are: the server refuses a line that is not UTF-8, and says which.
                    json.writeUTF8String(window, start, stop - start - (window[stop - 1] == '\r' ? 1 : 0));
                    json.writeEndObject();
                }
                json.writeRaw('\n');
            }
        }
        return Optional.of(take(body.toByteArray(), end));
    }

    private Piece take(byte[] body, int consumed) {
        Piece piece = new Piece(body, linesBefore);
        for (int index = 0; index < consumed; index++) {
            linesBefore += window[index] == '\n' ? 1 : 0;
        }
        length -= consumed;
        System.arraycopy(window, consumed, window, 0, length);
        return piece;
    }
}
