package io.o2lake.format;

import static io.o2lake.format.WrittenFile.reader;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.sidecar.PatternIndex;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.format.text.TextQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

final class TestUnreadableData {
    private static final int ROW_COUNT = 60;
    private static WrittenFile file;

    private interface Reading {
        Object of(byte[] stored) throws IOException;
    }

    @BeforeAll
    static void write() throws IOException {
        List<Object> messages = IntStream.range(0, ROW_COUNT)
                .<Object>mapToObj(row -> "job id" + row + (row % 2 == 0 ? " done" : " failed"))
                .toList();
        file = WrittenFile.write(Map.of("message", ColumnType.VARCHAR), Map.of("message", messages), ROW_COUNT);
    }

    @Test
    void refusesCutOffFiles() {
        for (int length : new int[] {0, 3, 8, 100, file.sidecar().length - 1}) {
            assertUnreadable(TestUnreadableData::readData, Arrays.copyOf(file.data(), length), "cut off");
            assertUnreadable(TestUnreadableData::search, Arrays.copyOf(file.sidecar(), length), "cut off");
        }
    }

    @Test
    void refusesDataFileWithBlankFooter() {
        byte[] data = file.data().clone();
        int footerEnd = data.length - 8;
        Arrays.fill(data, footerEnd - Slices.wrappedBuffer(data).getInt(footerEnd), footerEnd, (byte) 0);
        assertUnreadable(TestUnreadableData::readData, data, "damaged");
    }

    @Test
    void refusesNewerDataFile() {
        byte[] data = file.data().clone();
        // The key is followed by a field header, the value's length, and the value.
        data[new String(data, ISO_8859_1).lastIndexOf("o2.version") + "o2.version".length() + 2] = '9';
        assertUnreadable(TestUnreadableData::readData, data, "format version 9");
    }

    @Test
    void refusesNewerSidecar() {
        byte[] sidecar = file.sidecar().clone();
        Slice bytes = Slices.wrappedBuffer(sidecar);
        int checksum = sidecar.length - 12;
        int trailer = sidecar.length - 8 - bytes.getInt(sidecar.length - 8);
        bytes.setInt(checksum - 4, 99);
        bytes.setInt(
                checksum,
                Hashing.crc32c().hashBytes(sidecar, trailer, checksum - trailer).asInt());
        assertUnreadable(TestUnreadableData::search, sidecar, "format version 99");
    }

    @Test
    void damagedSidecarNeverGivesAnotherAnswer() throws IOException {
        assertThat(unnoticedDamage(
                        TestUnreadableData::search, file.sidecar(), IntStream.range(0, file.sidecar().length)))
                .isEmpty();
    }

    @Test
    void damagedDataFileNeverGivesOtherValues() throws IOException {
        assertThat(unnoticedDamage(TestUnreadableData::readData, file.data(), IntStream.range(0, file.data().length)))
                .isEmpty();
    }

    /** Flips bits one at a time, and lists those that are neither harmless nor refused as unreadable. */
    private static List<String> unnoticedDamage(Reading reading, byte[] intact, IntStream offsets) throws IOException {
        Object expected = reading.of(intact);
        List<String> unnoticed = new ArrayList<>();
        for (int offset : offsets.toArray()) {
            byte[] damaged = intact.clone();
            damaged[offset] ^= (byte) (1 << (offset % 8));
            try {
                if (!reading.of(damaged).equals(expected)) {
                    unnoticed.add("byte " + offset + " changes the answer");
                }
            } catch (UnreadableDataException e) {
                assertThat(e).hasMessageContaining("the-object");
            } catch (IOException | RuntimeException e) {
                unnoticed.add("byte " + offset + " throws " + e);
            }
        }
        return unnoticed;
    }

    private static void assertUnreadable(Reading reading, byte[] stored, String reason) {
        assertThatThrownBy(() -> reading.of(stored))
                .isInstanceOf(UnreadableDataException.class)
                .hasMessageContainingAll("the-object", reason);
    }

    private static Object readData(byte[] data) throws IOException {
        Rows rows = new DataFile(reader(data)).rowGroup(0, reader(data));
        List<Object> columns = new ArrayList<>();
        for (String name : rows.columns().keySet()) {
            columns.add(List.of(name, rows.bounds(name), WrittenFile.readAll(rows, name)));
        }
        return columns;
    }

    private static Object search(byte[] stored) throws IOException {
        Sidecar sidecar = new Sidecar(reader(stored));
        PatternIndex patterns = sidecar.readPatterns(0, reader(stored));
        return List.of(
                sidecar.search(new TextQuery("failed"), 0, patterns, reader(stored)),
                sidecar.search(new TextQuery("id17"), 0, patterns, reader(stored)));
    }
}
