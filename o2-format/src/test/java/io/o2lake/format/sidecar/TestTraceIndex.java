package io.o2lake.format.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.VarcharType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestTraceIndex {
    private static final class Stored implements RangeReader {
        final byte[] bytes;
        final TraceIndex layout;
        int reads;
        long readBytes;

        Stored(TraceIndexWriter writer) throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            layout = writer.write(out);
            bytes = out.toByteArray();
            assertThat(layout.bytes()).isEqualTo(bytes.length);
        }

        @Override
        public String name() {
            return "index";
        }

        @Override
        public long length() {
            return bytes.length;
        }

        @Override
        public Slice read(long position, int length) {
            reads++;
            readBytes += length;
            return Slices.wrappedBuffer(bytes, (int) position, length);
        }

        List<Integer> slots(String... ids) throws IOException {
            return layout.slotsWithAny(List.of(ids), this).stream().boxed().toList();
        }
    }

    private static Block block(Stream<String> ids) {
        BlockBuilder block = VarcharType.VARCHAR.createBlockBuilder(null, 0).appendNull();
        ids.forEach(id -> VarcharType.VARCHAR.writeString(block, id));
        return block.build();
    }

    /** Each slot has ids of its own, and the id "all". */
    private static Stored index(int slots, int idsEach) throws IOException {
        TraceIndexWriter writer = new TraceIndexWriter(slots);
        for (int slot = 0; slot < slots; slot++) {
            String prefix = slot + "-";
            writer.add(block(IntStream.range(0, idsEach).mapToObj(id -> prefix + id)), slot);
            writer.add(block(Stream.of("all", "all")), slot);
            writer.add(block(Stream.of("all")), slot);
        }
        return new Stored(writer);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 2000", "700, 30", "20000, 0"})
    void findsEveryIdInOneRead(int slots, int idsEach) throws IOException {
        Stored index = index(slots, idsEach);

        for (int slot = 0; slot < slots; slot++) {
            for (int id = 0; id < idsEach; id++) {
                assertThat(index.slots(slot + "-" + id)).containsExactly(slot);
            }
        }
        assertThat(index.slots("all")).hasSize(slots);
        assertThat(index.slots("none")).isEmpty();
        assertThat(index.reads).isEqualTo(slots * idsEach + 2);
    }

    @Test
    void isSmallAndReadsLittle() throws IOException {
        Stored index = index(100, 3000);

        assertThat(index.slots("7-7")).containsExactly(7);
        assertThat(index.bytes.length).isLessThan(300_000 * 9 / 2);
        assertThat(index.readBytes).isLessThanOrEqualTo(5L * TraceIndex.PAGE_BYTES);
        assertThat(index.slots(
                        IntStream.range(0, 100).mapToObj(slot -> slot + "-1").toArray(String[]::new)))
                .hasSize(100);
        assertThat(index.reads).isLessThanOrEqualTo(3);
    }

    @Test
    void carriesEntriesIntoAnotherIndex() throws IOException {
        Stored old = index(3, 2000);
        TraceIndexWriter writer = new TraceIndexWriter(5);
        writer.add(old.layout.renumbered(old, new int[] {1, -1, 4}, 5));
        writer.add(block(Stream.of("new", "2-5")), 0);

        Stored merged = new Stored(writer);

        for (int id = 0; id < 2000; id++) {
            assertThat(merged.slots("0-" + id, "1-" + id)).containsExactly(1);
        }
        assertThat(merged.slots("2-5")).containsExactly(0, 4);
        assertThat(merged.slots("all")).containsExactly(1, 4);
    }

    @Test
    void anIndexOfNoIdsIsEmpty() throws IOException {
        assertThat(new Stored(new TraceIndexWriter(1)).slots("a")).isEmpty();
    }

    @Test
    void tellsDamageFromANewerVersion() throws IOException {
        Stored index = index(1, 1);
        index.bytes[0]++;
        assertThatThrownBy(() -> index.slots("all"))
                .isInstanceOfSatisfying(
                        IOException.class,
                        e -> assertThat(UnreadableDataException.showsDamage(e)).isTrue());

        SliceOutput resealed = Slices.wrappedBuffer(index.bytes).getOutput();
        Checksums.append(
                resealed,
                Slices.wrappedBuffer(index.bytes, 0, TraceIndex.PAGE_BYTES - 4).copy());
        assertThatThrownBy(() -> index.slots("all")).hasMessageContaining("upgrade");
    }
}
