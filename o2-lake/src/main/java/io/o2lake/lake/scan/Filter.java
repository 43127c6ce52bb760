package io.o2lake.lake.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.airlift.slice.Slice;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which rows a scan returns. Negation exists only in the leaves, so every node is plainly true or not for a row. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Filter.And.class),
    @JsonSubTypes.Type(Filter.Or.class),
    @JsonSubTypes.Type(Filter.In.class),
    @JsonSubTypes.Type(Filter.Matches.class)
})
public sealed interface Filter {
    /** How many of some rows pass, as far as their bounds tell. */
    enum Verdict {
        NONE,
        SOME,
        ALL
    }

    /** {@code bounds} holds every value of a column, in the column's type. */
    Verdict judge(Function<Column, Domain> bounds);

    record And(List<Filter> operands) implements Filter {
        @Override
        public Verdict judge(Function<Column, Domain> bounds) {
            return operands.stream()
                    .map(operand -> operand.judge(bounds))
                    .min(Comparator.naturalOrder())
                    .orElse(Verdict.ALL);
        }
    }

    record Or(List<Filter> operands) implements Filter {
        @Override
        public Verdict judge(Function<Column, Domain> bounds) {
            return operands.stream()
                    .map(operand -> operand.judge(bounds))
                    .max(Comparator.naturalOrder())
                    .orElse(Verdict.NONE);
        }
    }

    record In(Column column, Domain domain) implements Filter {
        private static final int MAX_LISTED = 256;

        /** The text of each value that passes, null aside, if there are only a few. */
        Optional<List<String>> listedValues() {
            ValueSet values = domain.getValues();
            if (values.isNone()) {
                return Optional.of(List.of());
            }
            if (!values.isDiscreteSet() || values.getRanges().getRangeCount() > MAX_LISTED) {
                return Optional.empty();
            }
            return Optional.of(
                    values.getDiscreteSet().stream().flatMap(In::texts).toList());
        }

        private static Stream<String> texts(Object value) {
            return switch (value) {
                case Slice text -> Stream.of(text.toStringUtf8());
                // Zero equals minus zero, though their texts differ.
                case Double number ->
                    (number == 0 ? Stream.of(0.0, -0.0) : Stream.of(number))
                            .map(equal -> Casts.toText(ColumnType.DOUBLE, Double.doubleToRawLongBits(equal)));
                default -> Stream.of(value.toString());
            };
        }

        @Override
        public Verdict judge(Function<Column, Domain> bounds) {
            Domain values = bounds.apply(column);
            if (!domain.overlaps(values)) {
                return Verdict.NONE;
            }
            return domain.contains(values) ? Verdict.ALL : Verdict.SOME;
        }
    }

    /** {@code match_all}, or its negation. */
    record Matches(Column column, String query, boolean negated) implements Filter {
        @Override
        public Verdict judge(Function<Column, Domain> bounds) {
            return Verdict.SOME;
        }
    }
}
