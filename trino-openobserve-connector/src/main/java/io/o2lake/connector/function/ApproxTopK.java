package io.o2lake.connector.function;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.function.AccumulatorState;
import io.trino.spi.function.AccumulatorStateFactory;
import io.trino.spi.function.AccumulatorStateMetadata;
import io.trino.spi.function.AccumulatorStateSerializer;
import io.trino.spi.function.AggregationFunction;
import io.trino.spi.function.AggregationState;
import io.trino.spi.function.CombineFunction;
import io.trino.spi.function.Description;
import io.trino.spi.function.GroupedAccumulatorState;
import io.trino.spi.function.InputFunction;
import io.trino.spi.function.OutputFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Trino's {@code approx_most_frequent} gives a map, which has no order; OpenObserve's callers expect a ranking. */
@AggregationFunction("approx_topk")
@Description("The k most frequent values with their counts, most frequent first")
public final class ApproxTopK {
    private static final int MIN_DEFAULT_CAPACITY = 1000;
    private static final int MAX_CAPACITY = 1_000_000;

    private ApproxTopK() {}

    @InputFunction
    public static void addText(
            @AggregationState State state,
            @SqlType(StandardTypes.VARCHAR) Slice value,
            @SqlType(StandardTypes.BIGINT) long k) {
        addText(state, value, k, Math.max(MIN_DEFAULT_CAPACITY, 4 * Math.min(k, MAX_CAPACITY / 4)));
    }

    @InputFunction
    public static void addText(
            @AggregationState State state,
            @SqlType(StandardTypes.VARCHAR) Slice value,
            @SqlType(StandardTypes.BIGINT) long k,
            @SqlType(StandardTypes.BIGINT) long capacity) {
        if (k < 1 || capacity < k || capacity > MAX_CAPACITY) {
            throw Arguments.invalid("approx_topk needs a k of at least 1, and a capacity from k to " + MAX_CAPACITY);
        }
        state.update(() -> new FrequentValues((int) k, (int) capacity), values -> values.add(value, 1));
    }

    @InputFunction
    public static void addInteger(
            @AggregationState State state,
            @SqlType(StandardTypes.BIGINT) long value,
            @SqlType(StandardTypes.BIGINT) long k) {
        addText(state, utf8Slice(Long.toString(value)), k);
    }

    @InputFunction
    public static void addInteger(
            @AggregationState State state,
            @SqlType(StandardTypes.BIGINT) long value,
            @SqlType(StandardTypes.BIGINT) long k,
            @SqlType(StandardTypes.BIGINT) long capacity) {
        addText(state, utf8Slice(Long.toString(value)), k, capacity);
    }

    @CombineFunction
    public static void combine(@AggregationState State state, @AggregationState State other) {
        other.get().ifPresent(more -> state.update(more::emptyCopy, values -> values.addAll(more)));
    }

    @OutputFunction("array(row(value varchar, count bigint))")
    public static void output(@AggregationState State state, BlockBuilder out) {
        ((ArrayBlockBuilder) out)
                .buildEntry(elements -> state.get()
                        .map(FrequentValues::result)
                        .orElse(List.of())
                        .forEach(entry -> ((RowBlockBuilder) elements).buildEntry(fields -> {
                            VarcharType.VARCHAR.writeSlice(fields.get(0), entry.getKey());
                            BigintType.BIGINT.writeLong(fields.get(1), entry.getValue());
                        })));
    }

    @AccumulatorStateMetadata(stateFactoryClass = Storage.class, stateSerializerClass = Storage.class)
    public interface State extends AccumulatorState {
        Optional<FrequentValues> get();

        void update(Supplier<FrequentValues> initial, Consumer<FrequentValues> change);
    }

    /** A single state is a grouped one that stays at its first group. */
    private static final class Groups implements State, GroupedAccumulatorState {
        private final Map<Integer, FrequentValues> groups = new HashMap<>();
        private int group;
        private long bytes;

        @Override
        public Optional<FrequentValues> get() {
            return Optional.ofNullable(groups.get(group));
        }

        @Override
        public void update(Supplier<FrequentValues> initial, Consumer<FrequentValues> change) {
            FrequentValues values = groups.computeIfAbsent(group, _ -> initial.get());
            bytes -= values.bytes();
            change.accept(values);
            bytes += values.bytes();
        }

        @Override
        public void setGroupId(int groupId) {
            group = groupId;
        }

        @Override
        public void ensureCapacity(int size) {}

        @Override
        public long getEstimatedSize() {
            return bytes;
        }

        @Override
        public State copy() {
            State copy = new Groups();
            combine(copy, this);
            return copy;
        }
    }

    public static final class Storage implements AccumulatorStateFactory<State>, AccumulatorStateSerializer<State> {
        @Override
        public State createSingleState() {
            return new Groups();
        }

        @Override
        public State createGroupedState() {
            return new Groups();
        }

        @Override
        public Type getSerializedType() {
            return VarbinaryType.VARBINARY;
        }

        @Override
        public void serialize(State state, BlockBuilder out) {
            state.get()
                    .ifPresentOrElse(
                            values -> VarbinaryType.VARBINARY.writeSlice(out, values.serialize()), out::appendNull);
        }

        @Override
        public void deserialize(Block block, int index, State state) {
            // The engine reuses one state for all that it reads.
            ((Groups) state).groups.put(0, FrequentValues.deserialize(VarbinaryType.VARBINARY.getSlice(block, index)));
        }
    }
}
