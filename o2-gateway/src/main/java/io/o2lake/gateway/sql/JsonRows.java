package io.o2lake.gateway.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.o2lake.format.record.EventTime;
import io.trino.client.ClientStandardTypes;
import io.trino.client.Column;
import io.trino.client.Row;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the rows of Trino's client into JSON. */
final class JsonRows {
    private static final String UTC = " UTC";
    private static final JsonMapper JSON = new JsonMapper();
    private static final DateTimeFormatter ZONED = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendLiteral(' ')
            .appendZoneId()
            .toFormatter(Locale.ROOT);

    private JsonRows() {}

    static ObjectNode of(List<Column> columns, List<Object> values) {
        ObjectNode row = JSON.createObjectNode();
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            Column column = columns.get(index);
            if (value == null) {
                continue;
            }
            if (column.getTypeSignature().getRawType().equals(ClientStandardTypes.TIMESTAMP_WITH_TIME_ZONE)) {
                row.put(column.getName(), micros((String) value));
            } else {
                row.set(column.getName(), node(value));
            }
        }
        return row;
    }

    private static long micros(String zoned) {
        // Nearly every row has one, and the JDK's parser would cost more than the rest of the row.
        if (zoned.endsWith(UTC) && zoned.charAt(4) == '-') {
            return EventTime.parse(zoned.substring(0, zoned.length() - UTC.length()));
        }
        Instant time = ZonedDateTime.parse(zoned, ZONED).toInstant();
        return time.getEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
    }

    private static JsonNode node(@Nullable Object value) {
        return switch (value) {
            case null -> NullNode.getInstance();
            case String text -> TextNode.valueOf(text);
            case Long number -> LongNode.valueOf(number);
            case List<?> list ->
                JSON.createArrayNode().addAll(list.stream().map(JsonRows::node).toList());
            case Row fields
            when fields.getFields().stream().allMatch(field -> field.getName().isPresent()) -> {
                ObjectNode object = JSON.createObjectNode();
                fields.getFields().forEach(field -> object.set(field.getName().orElseThrow(), node(field.getValue())));
                yield object;
            }
            case Row fields ->
                JSON.createArrayNode()
                        .addAll(fields.getFields().stream()
                                .map(field -> node(field.getValue()))
                                .toList());
            case Map<?, ?> map -> {
                ObjectNode object = JSON.createObjectNode();
                map.forEach((key, member) -> object.set(String.valueOf(key), node(member)));
                yield object;
            }
            default -> JSON.valueToTree(value);
        };
    }
}
