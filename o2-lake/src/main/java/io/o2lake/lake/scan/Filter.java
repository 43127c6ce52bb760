package io.o2lake.lake.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.airlift.slice.Slice;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import java.util.ArrayList;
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
    /** What is left to test in rows whose values are within the bounds, which are in the columns' own types. */
    Filter within(Function<Column, Domain> bounds);

    static And all() {
        return new And(List.of());
    }

    static Or none() {
        return new Or(List.of());
    }

    default boolean keepsAll() {
        return this instanceof And(List<Filter> operands) && operands.isEmpty();
    }

    default boolean keepsNone() {
        return this instanceof Or(List<Filter> operands) && operands.isEmpty();
    }

    record And(List<Filter> operands) implements Filter {
        @Override
        public Filter within(Function<Column, Domain> bounds) {
            List<Filter> left = new ArrayList<>();
            for (Filter operand : operands) {
                Filter rest = operand.within(bounds);
                if (rest.keepsNone()) {
                    return rest;
                }
                left.addAll(rest instanceof And(List<Filter> nested) ? nested : List.of(rest));
            }
            return left.size() == 1 ? left.getFirst() : new And(left);
        }
    }

    record Or(List<Filter> operands) implements Filter {
        @Override
        public Filter within(Function<Column, Domain> bounds) {
            List<Filter> left = new ArrayList<>();
            for (Filter operand : operands) {
                Filter rest = operand.within(bounds);
                if (rest.keepsAll()) {
                    return rest;
                }
                left.addAll(rest instanceof Or(List<Filter> nested) ? nested : List.of(rest));
            }
            return left.size() == 1 ? left.getFirst() : new Or(left);
        }
    }

    /** @param orNaN whether NaN passes, as it does a negated comparison; no range holds it */
    record In(Column column, Domain domain, boolean orNaN) implements Filter {
        private static final int MAX_LISTED = 256;

        public In(Column column, Domain domain) {
            this(column, domain, false);
        }

        @Override
        public Filter within(Function<Column, Domain> bounds) {
            Domain values = bounds.apply(column);
            // Only unknown bounds can hold NaN.
            if (!domain.overlaps(values) && !(orNaN && values.getValues().isAll())) {
                return none();
            }
            return domain.contains(values) ? all() : this;
        }

        /** The text of each value that passes, null aside, if there are only a few. */
        Optional<List<String>> listedValues() {
            ValueSet values = domain.getValues();
            if (orNaN
                    || !(values.isNone() || values.isDiscreteSet())
                    || values.getRanges().getRangeCount() > MAX_LISTED) {
                return Optional.empty();
            }
            return Optional.of(
                    values.isNone()
                            ? List.of()
                            : values.getDiscreteSet().stream()
                                    .flatMap(In::texts)
                                    .toList());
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
    }

    record Matches(Column column, TextTest test, boolean negated) implements Filter {
        /** {@code match_all}, or its negation. */
        public Matches(Column column, String query, boolean negated) {
            this(column, new TextTest(TextTest.Kind.MATCH_ALL, query, ""), negated);
        }

        @Override
        public Filter within(Function<Column, Domain> bounds) {
            if (bounds.apply(column).isOnlyNull()) {
                return negated && test.isNeverNull() ? all() : none();
            }
            return this;
        }
    }
}
