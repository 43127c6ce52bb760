package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.samples.MetricId;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads objects of {@code __name__}, {@code __type__}, {@code _timestamp}, {@code value} and labels. */
public final class JsonSamples extends JsonSequence {
    private static final Slice TYPE = utf8Slice("__type__");
    private static final Slice TIME = utf8Slice(OwnColumns.TIMESTAMP);
    private static final Slice VALUE = utf8Slice("value");
    private static final Set<String> TYPES = Set.of("counter", "gauge", "histogram", "summary");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?");
    private static final int MAX_VALUE_BYTES = 400;

    private final SeriesWriter series;
    private final long arrivalMillis;
    private final Multiset<String> tables = LinkedHashMultiset.create();

    private JsonSamples(Slice body, long arrivalMillis, Destinations destinations) {
        super(body, "", destinations);
        this.series = new SeriesWriter(destinations);
        this.arrivalMillis = arrivalMillis;
    }

    /** Returns the table of each sample that was taken. */
    public static Multiset<String> read(Slice body, long arrivalMillis, Destinations destinations) {
        JsonSamples samples = new JsonSamples(body, arrivalMillis, destinations);
        samples.readAll();
        return samples.tables;
    }

    @Override
    void readObject(Slice rest) throws BadRecordException {
        JsonCursor json = new JsonCursor(rest);
        Slice type = Slices.EMPTY_SLICE;
        Slice time = null;
        Slice value = null;
        series.labels.clear();
        json.enterObject();
        for (Slice name = json.nextMember(); name != null; name = json.nextMember()) {
            if (json.skipNull()) {
                continue;
            }
            Slice text = json.text();
            if (name.equals(TYPE)) {
                type = text;
            } else if (name.equals(TIME)) {
                time = text;
            } else if (name.equals(VALUE)) {
                value = text;
            } else {
                series.labels.add(name, text);
            }
        }
        framing.moveTo(json.position());
        stream = series.metric();
        if (value == null) {
            throw new BadRecordException("it has no value");
        }
        series.begin();
        series.add(time == null ? arrivalMillis : millis(time), number(value));
        tables.add(MetricId.tableOf(series.labels.metric().toStringUtf8()));
        String typeName = type.toStringUtf8().toLowerCase(Locale.ROOT);
        if (TYPES.contains(typeName)) {
            String family = typeName.equals("counter") || typeName.equals("gauge") ? stream : MetricId.familyOf(stream);
            series.describe(utf8Slice(family), typeName, Slices.EMPTY_SLICE, Slices.EMPTY_SLICE);
        }
    }

    private static long millis(Slice time) throws BadRecordException {
        long micros = EventTime.parse(time.byteArray(), time.byteArrayOffset(), time.byteArrayOffset() + time.length());
        if (micros == EventTime.UNREADABLE) {
            throw new BadRecordException("its _timestamp is not a time");
        }
        return Math.floorDiv(micros, 1000);
    }

    private static double number(Slice value) throws BadRecordException {
        String text = value.length() > MAX_VALUE_BYTES
                ? ""
                : value.toStringUtf8().strip().toLowerCase(Locale.ROOT);
        return switch (text) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> {
                if (!NUMBER.matcher(text).matches()) {
                    throw new BadRecordException("its value is not a number");
                }
                yield Double.parseDouble(text);
            }
        };
    }
}
