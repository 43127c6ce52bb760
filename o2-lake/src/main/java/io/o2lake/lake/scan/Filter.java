package io.o2lake.lake.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.trino.spi.predicate.Domain;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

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
