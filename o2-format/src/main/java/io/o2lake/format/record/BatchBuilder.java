package io.o2lake.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.format.arrow.ArrowEncoder;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects one request's records for one stream into Arrow batches of bounded size. For one thread at a time. */
public final class BatchBuilder {
    private static final int MAX_BATCH_ROWS = 8192;
    private static final int MAX_BATCH_BYTES = 2 << 20;
    private static final int MAX_BATCH_CELLS = 1 << 19;
    private static final int MAX_DISTINCT = 512;
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final long YEAR_2000_MICROS = 946_684_800_000_000L;

    private static final int DATE_RANK = Key.TIME_KEYS.indexOf("date");

    /** A name in the current batch. */
    static final class Slot {
        private final String name;
        private @Nullable ColumnBuffer column;
        private @Nullable ColumnType pinned;
        private boolean overflows;
        // The name is taken in this row and all before it.
        private int takenThrough = -1;
        private int nextSuffix;
        private boolean finished;

        private Slot(String name) {
            this.name = name;
            if (OwnColumns.NAMES.contains(name)) {
                takenThrough = Integer.MAX_VALUE;
            }
        }
    }

    private final ColumnQuota quota;
    private final StreamSettings settings;
    private final int retentionDays;
    private final long arrivalMicros;
    private final Consumer<EncodedBatch> output;
    private final Map<String, Slot> slots = new HashMap<>();
    private final Map<String, ColumnBuffer> columns = new LinkedHashMap<>();
    private final Map<String, String> overflow = new LinkedHashMap<>();
    private final List<Slot> collided = new ArrayList<>();
    private final KeyTree keys;
    private int row;
    private long originalBytes;

    public BatchBuilder(
            Set<String> existingColumns,
            StreamSettings settings,
            int defaultRetentionDays,
            Instant arrival,
            Consumer<EncodedBatch> output) {
        this(existingColumns, settings, defaultRetentionDays, arrival, new KeyTree(), output);
    }

    /** Any earlier builder with these keys must have finished its batch. */
    public BatchBuilder(
            Set<String> existingColumns,
            StreamSettings settings,
            int defaultRetentionDays,
            Instant arrival,
            KeyTree keys,
            Consumer<EncodedBatch> output) {
        this.keys = keys;
        this.quota = new ColumnQuota(existingColumns, settings);
        this.settings = settings;
        this.retentionDays = settings.retentionDaysOr(defaultRetentionDays);
        this.arrivalMicros = ChronoUnit.MICROS.between(Instant.EPOCH, arrival);
        this.output = output;
    }

    /** The root of the next record's keys. Keys are valid only until that record is added. */
    public Key root() {
        return keys.root();
    }

    long arrivalMicros() {
        return arrivalMicros;
    }

    /** For a record that was read but not added: its keys are cached all the same, and must not pile up. */
    public void skip() {
        keys.trim();
    }

    /** Adds a record whole, or not at all. */
    public void add(Fields fields, int sentBytes) throws BadRecordException {
        int timeField = addTime(fields);
        for (int field = 0; field < fields.size(); field++) {
            if (field != timeField) {
                addField(fields, field);
            }
        }
        if (!overflow.isEmpty()) {
            setText(OwnColumns.OVERFLOW, Overflow.encode(overflow));
            overflow.clear();
        }
        if (!collided.isEmpty()) {
            collided.forEach(slot -> slot.nextSuffix = 0);
            collided.clear();
        }
        row++;
        originalBytes += sentBytes;
        if (row == MAX_BATCH_ROWS || originalBytes >= MAX_BATCH_BYTES || row * columns.size() >= MAX_BATCH_CELLS) {
            finishBatch();
        }
    }

    /** Sets the row's time, and returns the field that this used up, or -1. */
    private int addTime(Fields fields) throws BadRecordException {
        int source = -1;
        int sourceRank = Key.NOT_TIME;
        long micros = EventTime.UNREADABLE;
        for (int field = 0; field < fields.size(); field++) {
            int rank = fields.key(field).timeRank();
            if (rank >= sourceRank || (rank == DATE_RANK && fields.type(field) == ColumnType.VARCHAR)) {
                continue;
            }
            long time = fields.asTime(field);
            boolean plausible = isPlausible(time, arrivalMicros);
            if (plausible || rank < Key.FIRST_ORDINARY_TIME_RANK) {
                source = field;
                sourceRank = rank;
                micros = plausible ? time : EventTime.UNREADABLE;
            }
        }
        if (micros == EventTime.UNREADABLE) {
            micros = arrivalMicros;
            if (source >= 0) {
                setText(OwnColumns.TIMESTAMP_RAW, fields.asText(source).getBytes(UTF_8));
            }
        } else if (isExpired(micros, arrivalMicros, retentionDays)) {
            throw new BadRecordException("its time, %s, is older than the stream's retention of %s days"
                    .formatted(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), retentionDays));
        }
        column(OwnColumns.TIMESTAMP, ColumnType.BIGINT).setNumber(row, ColumnType.BIGINT, micros);
        return sourceRank < Key.FIRST_ORDINARY_TIME_RANK ? source : -1;
    }

    /** Whether it can be a row's event time. */
    public static boolean isPlausible(long micros, long arrivalMicros) {
        return micros >= YEAR_2000_MICROS && micros <= arrivalMicros + DAY_MICROS;
    }

    public static boolean isExpired(long micros, long arrivalMicros, int retentionDays) {
        return (arrivalMicros - micros) / DAY_MICROS >= retentionDays;
    }

    private void addField(Fields fields, int field) {
        Key key = fields.key(field);
        Slot slot = key.slot;
        if (slot == null || slot.finished) {
            slot = slots.computeIfAbsent(key.name(), Slot::new);
            key.slot = slot;
        }
        if (slot.takenThrough >= row) {
            slot = firstFreeVariant(slot);
        }
        slot.takenThrough = row;
        ColumnBuffer column = slot.column;
        if (column == null || slot.pinned != null) {
            addUnusualField(slot, fields, field);
        } else {
            fields.copyTo(column, row, field);
        }
    }

    /** The first of its name in the batch, or one that has no column or a pinned type. */
    private void addUnusualField(Slot slot, Fields fields, int field) {
        slot.overflows = slot.overflows || !quota.admit(slot.name);
        slot.pinned = settings.pinnedTypes().get(slot.name);
        if (slot.overflows || (slot.pinned != null && !fields.convert(field, slot.pinned))) {
            overflow.put(slot.name, fields.asText(field));
            return;
        }
        slot.column = column(slot.name, fields.type(field));
        fields.copyTo(slot.column, row, field);
    }

    private Slot firstFreeVariant(Slot taken) {
        if (taken.nextSuffix == 0) {
            taken.nextSuffix = 2;
            collided.add(taken);
        }
        Slot variant;
        do {
            variant = slots.computeIfAbsent(taken.name + "_" + taken.nextSuffix++, Slot::new);
        } while (variant.takenThrough >= row);
        return variant;
    }

    private void setText(String name, byte[] text) {
        column(name, ColumnType.VARCHAR).setText(row, text, 0, text.length);
    }

    private ColumnBuffer column(String name, ColumnType type) {
        ColumnBuffer column = columns.get(name);
        if (column == null) {
            column = new ColumnBuffer(type, MAX_DISTINCT);
            columns.put(name, column);
        }
        return column;
    }

    /** Hands the rows collected so far to the output. */
    public void finishBatch() {
        keys.trim();
        if (row == 0) {
            return;
        }
        Map<String, ColumnType> types = ImmutableMap.copyOf(Maps.transformValues(columns, ColumnBuffer::type));
        output.accept(new EncodedBatch(ArrowEncoder.encode(columns, row), row, types, originalBytes));
        columns.clear();
        // Keys outlive the batch, and point at these.
        for (Slot slot : slots.values()) {
            slot.finished = true;
            slot.column = null;
        }
        slots.clear();
        row = 0;
        originalBytes = 0;
    }
}
