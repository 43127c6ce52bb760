package io.o2lake.format.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Turns one JSON object into flat {@link Fields}, with no tree and no object for each value. */
public final class JsonFlattener {
    public static final int MAX_RECORD_BYTES = 16 << 20;
    public static final int MAX_NESTING = 100;

    static final int FLATTENED_LEVELS = 3;
    static final String TOO_DEEP = "it nests deeper than the limit of " + MAX_NESTING + " levels";

    // Nested keys repeat their parents' names, so a small record could otherwise flatten to a huge one.
    private static final int MAX_FLATTENED_KEY_BYTES = 4 * MAX_RECORD_BYTES;
    private static final int KEY_OVERHEAD_BYTES = 48;
    private static final int DOUBLE_DIGITS = 17;
    private static final String TOO_LARGE = "it is larger than the limit of 16 MiB a record";

    private static final RecordParser.Factory JSON = new RecordParser.Factory(new JsonFactoryBuilder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            // Python writes NaN and Infinity bare.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_NESTING)
                    .maxStringLength(MAX_RECORD_BYTES)
                    .maxNumberLength(MAX_RECORD_BYTES)
                    .build()));

    private final Fields fields = new Fields();
    private long keyBytes;

    static RecordParser parser(byte[] json, int start, int end) {
        return JSON.open(json, start, end);
    }

    /** Reads the object that the parser is about to start. The result is valid until the next call. */
    Fields read(RecordParser json, Key root) throws BadRecordException, IOException {
        fields.clear();
        keyBytes = 0;
        try {
            json.nextToken();
            readObject(json, root);
        } catch (JsonEOFException _) {
            throw new BadRecordException("it is cut off before its end");
        } catch (StreamConstraintsException e) {
            throw new BadRecordException(describeLimit(e.getOriginalMessage()));
        } catch (JsonProcessingException e) {
            throw new BadRecordException("it is not valid JSON: "
                    + e.getOriginalMessage().replaceAll("\\s*\\((for \\w+ starting|start marker) at .*", ""));
        }
        return fields;
    }

    private static String describeLimit(String message) {
        if (message.contains("nesting")) {
            return TOO_DEEP;
        }
        return message.startsWith("Name")
                ? "a key is longer than the limit of " + StreamReadConstraints.DEFAULT_MAX_NAME_LEN + " characters"
                : TOO_LARGE;
    }

    public static void checkSize(long recordBytes) throws BadRecordException {
        if (recordBytes > MAX_RECORD_BYTES) {
            throw new BadRecordException(TOO_LARGE);
        }
    }

    private static @Nullable Key nextKey(RecordParser json, Key parent, @Nullable Key previous) throws IOException {
        Key guess = parent.guess(previous);
        if (guess == null) {
            json.nextToken();
        } else if (json.nextFieldName(guess.sent())) {
            return guess;
        }
        return json.hasToken(JsonToken.FIELD_NAME) ? parent.child(json.currentName(), previous) : null;
    }

    private void readObject(RecordParser json, Key parent) throws IOException, BadRecordException {
        for (Key key = nextKey(json, parent, null); key != null; key = nextKey(json, parent, key)) {
            countKeys(key.name().length() + KEY_OVERHEAD_BYTES);
            JsonToken token = json.nextToken();
            if (token == JsonToken.VALUE_STRING) {
                if (!json.addVerbatim(key, fields)) {
                    addAsWritten(json, key);
                }
                checkSize(fields.textBytes() / 2);
            } else if (token == JsonToken.START_OBJECT
                    && key.depth() < FLATTENED_LEVELS
                    && key.timeRank() >= Key.FIRST_ORDINARY_TIME_RANK) {
                readNested(json, key);
            } else {
                readValue(json, key, token);
            }
        }
    }

    private void countKeys(long bytes) throws BadRecordException {
        keyBytes += bytes;
        if (keyBytes > MAX_FLATTENED_KEY_BYTES) {
            throw new BadRecordException("its keys, once flattened, take more than the limit of 64 MiB");
        }
    }

    private void readNested(RecordParser json, Key key) throws IOException, BadRecordException {
        int start = json.position();
        RepeatedObjects.Known known = key.objects().find(json.bytes(), start, json.limit());
        if (known != null) {
            countKeys(known.keyBytes());
            fields.addAll(known.fields());
            json.passObject(known.json().length);
            return;
        }
        int firstField = fields.size();
        long keyBytesBefore = keyBytes;
        readObject(json, key);
        key.objects().add(json.bytes(), start, json.position(), fields, firstField, keyBytes - keyBytesBefore);
    }

    private void readValue(JsonParser json, Key key, JsonToken token) throws IOException, BadRecordException {
        switch (token) {
            case VALUE_NUMBER_INT -> {
                if (json.getTextLength() > 20 || json.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
                    addAsWritten(json, key);
                } else {
                    fields.addInteger(key, json.getLongValue());
                }
            }
            case VALUE_NUMBER_FLOAT -> readFraction(json, key);
            case VALUE_TRUE, VALUE_FALSE -> fields.addBoolean(key, token == JsonToken.VALUE_TRUE);
            case START_ARRAY, START_OBJECT -> readAsJsonText(json, key);
            default -> {}
        }
    }

    private void addAsWritten(JsonParser json, Key key) throws IOException, BadRecordException {
        fields.addText(key, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
        checkSize(fields.textBytes() / 2);
    }

    /** A number that a double would change stays text. */
    private void readFraction(JsonParser json, Key key) throws IOException, BadRecordException {
        int length = json.getTextLength();
        double value = json.getDoubleValue();
        // A double holds any 15 digits, and any 16 that are below 2^52. One character is the point or the exponent's.
        boolean fewDigits = length < DOUBLE_DIGITS
                || (length == DOUBLE_DIGITS && json.getTextCharacters()[json.getTextOffset()] < '4');
        boolean ordinary = fewDigits && isNormal(value);
        if (ordinary || json.isNaN() || (length < 1000 && isFaithful(value, json.getText()))) {
            fields.addDouble(key, value, json.getTextCharacters(), json.getTextOffset(), length);
        } else {
            addAsWritten(json, key);
        }
    }

    private static boolean isNormal(double value) {
        return Double.isFinite(value) && Math.abs(value) >= Double.MIN_NORMAL;
    }

    private static boolean isFaithful(double value, String written) {
        try {
            BigDecimal exact = new BigDecimal(written).stripTrailingZeros();
            // Printers disagree about a double's 17th digit, so in a fraction that one need not match.
            return (exact.precision() == DOUBLE_DIGITS
                            && exact.scale() > 0
                            && isNormal(value)
                            && Math.abs(value) < 0x1p52)
                    || BigDecimal.valueOf(value).compareTo(exact) == 0
                    || (exact.precision() >= DOUBLE_DIGITS
                            && new BigDecimal(value, new MathContext(exact.precision())).compareTo(exact) == 0);
        } catch (NumberFormatException _) {
            return false;
        }
    }

    private void readAsJsonText(JsonParser json, Key key) throws IOException, BadRecordException {
        CharArrayWriter text = new CharArrayWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            int depth = 0;
            for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
                if (token.isNumeric() && !json.isNaN()) {
                    copy.writeNumber(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
                } else {
                    copy.copyCurrentEvent(json);
                }
                checkSize(text.size() / 2);
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        fields.addText(key, text.toCharArray(), 0, text.size());
    }
}
