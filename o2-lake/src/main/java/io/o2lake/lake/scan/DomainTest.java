package io.o2lake.lake.scan;

import io.airlift.slice.Slice;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.util.NumericUtils;

/** Tests values against a domain. Trino's own test boxes each value and builds a block for it. */
final class DomainTest {
    private DomainTest() {}

    static ValueTest of(Filter.In filter) {
        ColumnType type = filter.column().type();
        Domain domain = filter.domain();
        boolean nullAllowed = domain.isNullAllowed();
        ValueTest present;
        if (domain.getValues().isAll()) {
            present = (_, _) -> true;
        } else {
            List<Range> ranges = domain.getValues().getRanges().getOrderedRanges();
            present = type == ColumnType.VARCHAR ? texts(ranges) : numbers(type, ranges, filter.orNaN());
        }
        return (values, position) -> values.isNull(position) ? nullAllowed : present.test(values, position);
    }

    private static ValueTest numbers(ColumnType type, List<Range> all, boolean orNaN) {
        List<Range> ranges = all.stream().filter(range -> !isEmpty(range)).toList();
        long[] lows = ranges.stream()
                .mapToLong(range -> range.isLowUnbounded()
                        ? Long.MIN_VALUE
                        : sortable(range.getLowBoundedValue()) + (range.isLowInclusive() ? 0 : 1))
                .toArray();
        long[] highs = ranges.stream()
                .mapToLong(range -> range.isHighUnbounded()
                        ? Long.MAX_VALUE
                        : sortable(range.getHighBoundedValue()) - (range.isHighInclusive() ? 0 : 1))
                .toArray();
        return (values, position) -> {
            long value = Blocks.bits(values, position);
            if (type == ColumnType.DOUBLE) {
                double number = Double.longBitsToDouble(value);
                if (Double.isNaN(number)) {
                    return orNaN;
                }
                value = sortable(number);
            }
            int found = Arrays.binarySearch(lows, value);
            int range = found >= 0 ? found : -found - 2;
            return range >= 0 && value <= highs[range];
        };
    }

    // Making such an end inclusive would overflow.
    private static boolean isEmpty(Range range) {
        return (!range.isLowInclusive() && range.getLowValue().equals(Optional.of(Long.MAX_VALUE)))
                || (!range.isHighInclusive() && range.getHighValue().equals(Optional.of(Long.MIN_VALUE)));
    }

    private static long sortable(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? 1 : 0;
            case Double number -> sortable(number.doubleValue());
            default -> (long) value;
        };
    }

    // Adding zero makes -0.0 equal to 0.0, as it is in SQL.
    private static long sortable(double value) {
        return NumericUtils.doubleToSortableLong(value + 0.0);
    }

    private static ValueTest texts(List<Range> ranges) {
        return (values, position) -> {
            Slice value = ((VariableWidthBlock) values).getSlice(position);
            int low = 0;
            int high = ranges.size() - 1;
            while (low <= high) {
                int middle = (low + high) >>> 1;
                Range range = ranges.get(middle);
                if (!range.isLowUnbounded()
                        && value.compareTo((Slice) range.getLowBoundedValue()) < (range.isLowInclusive() ? 0 : 1)) {
                    high = middle - 1;
                } else if (!range.isHighUnbounded()
                        && value.compareTo((Slice) range.getHighBoundedValue()) > (range.isHighInclusive() ? 0 : -1)) {
                    low = middle + 1;
                } else {
                    return true;
                }
            }
            return false;
        };
    }
}
