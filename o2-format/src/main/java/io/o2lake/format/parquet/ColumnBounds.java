package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** The least and greatest values of a file's first columns, and how varied they are, which the catalog keeps so that planning opens no file. */
public record ColumnBounds(Map<String, Bound> columns, Map<String, DistinctCount> distinct) {
    private static final int MAX_COLUMNS = 64;
    private static final int MAX_TEXT_BYTES = 64;

    /** The ends are text in the form of {@link Casts}. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Bound(ColumnType type, String min, String max, boolean hasNulls) {
        public Domain toDomain() {
            Type sqlType = type.sqlType();
            return Domain.create(ValueSet.ofRanges(Range.range(sqlType, value(min), true, value(max), true)), hasNulls);
        }

        private Object value(String text) {
            return switch (type) {
                case BOOLEAN -> Boolean.parseBoolean(text);
                case BIGINT, WIDE_BIGINT -> Long.parseLong(text);
                case DOUBLE -> Double.parseDouble(text);
                case VARCHAR -> utf8Slice(text);
            };
        }
    }

    /** For a file with so many rows. */
    public DistinctCount distinctCount(String column, long rowCount) {
        return distinct.getOrDefault(
                column, distinct.size() < MAX_COLUMNS ? DistinctCount.NONE : new DistinctCount(rowCount, false));
    }

    static ColumnBounds of(Map<String, DistinctCount> columns, Function<String, List<ColumnChunkMetadata>> chunks) {
        Map<String, DistinctCount> first = ImmutableMap.copyOf(Iterables.limit(columns.entrySet(), MAX_COLUMNS));
        Map<String, Bound> bounds = new LinkedHashMap<>();
        for (String name : first.keySet()) {
            bound(chunks.apply(name)).ifPresent(bound -> bounds.put(name, bound));
        }
        return new ColumnBounds(bounds, first);
    }

    /** Empty if the chunks have no values, or values that their statistics do not enclose, such as NaN. */
    static Optional<Bound> bound(List<ColumnChunkMetadata> chunks) {
        Statistics<?> statistics = Statistics.createStats(chunks.getFirst().getPrimitiveType());
        for (ColumnChunkMetadata chunk : chunks) {
            if (!chunk.getStatistics().hasNonNullValue()
                    && chunk.getStatistics().getNumNulls() != chunk.getValueCount()) {
                return Optional.empty();
            }
            statistics.mergeStatistics(chunk.getStatistics());
        }
        if (!statistics.hasNonNullValue()) {
            return Optional.empty();
        }
        String min = text(statistics.genericGetMin());
        String max = text(statistics.genericGetMax());
        return min == null || max == null
                ? Optional.empty()
                : Optional.of(new Bound(
                        ParquetTypes.fromParquet(statistics.type()), min, max, statistics.getNumNulls() != 0));
    }

    private static @Nullable String text(Object value) {
        return switch (value) {
            case Binary binary -> binary.length() <= MAX_TEXT_BYTES ? binary.toStringUsingUTF8() : null;
            case Double number when number.isNaN() -> null;
            default -> value.toString();
        };
    }
}
