package io.o2lake.format.text;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestTextQuery {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # query             | matches                      | does not match
            disk                | Disk full                    | disks full
            disk                | dev=DISK_0                   | ramdisk
            disk                | 坏disk了                     | disk0
            full disk           | disk is FULL                 | disk is fine
            7                   | try 7 of 9                   | try 77
            ОШИБКА              | ошибка диска                 | ошибками
            οδος                | ΟΔΟΣ                         | οδοσα
            größe               | GRÖẞE                        | grosse
            किताब               | एक किताब                     | किताबें
            full                | DiskFullError                | Diskfullerror
            server              | HTTPServer                   | HTTPSERVER
            http                | HTTPServer                   | HTTPSServer
            utf8                | utf8Decoder                  | utf8decoder
            DiskFull            | DISKFULL                     | disk full
            DiskFull            | diskFull                     | DiskFullError
            磁                  | 主磁盘                       | 主盘
            磁盘已满            | nfs磁盘已满again             | 磁盘未满已满
            サーバー            | 本番サーバーです             | サーバ
            198.51.100.4        | peer=[198.51.100.4]:80       | 198.51.100.41
            198.51.100.4        | 198.51.100.4.                | 198-51-100-4
            1.1.2               | 1.1.1.2                      | 11.1.2
            0a1b-77ff           | id=0A1B-77FF-9c              | 77ff-0a1b
            user_id             | USER_ID=3                    | user id
            "disk full"         | the Disk Full, again         | full disk
            "disk full"         | disk disk full               | disk  full
            "disk full"         | (disk full)                  | ramDisk full
            "full"              | disk full                    | DiskFull
            "a a b"             | a a a b                      | a aa b
            "disk full" sda     | sda: disk full               | sdb: disk full
            "err*"              | err* seen                    | error
            "disk               | disk                         | desk
            (disk),             | disk                         | disks
            ->                  | a->b                         | a-b
            err*                | ERR                          | stderr
            err*                | DiskError                    | er r
            *err                | stderr                       | error
            *err                | StderrClosed                 | Stderrclosed
            *err*               | terror                       | e-rr
            *kfu*               | DiskFull                     | disk full
            *aab                | aaab                         | aaba
            *404*               | err404x                      | 40 4
            198.51.*            | 198.51.100.4                 | 198.510.1.1
            *.log               | app.log                      | applog
            a*b                 | a*b                          | axb
            """)
    void tellsApart(String query, String matching, String other) {
        assertThat(matches(query, matching)).as(matching).isTrue();
        assertThat(matches(query, other)).as(other).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \t", "*", "** *", "\"\""})
    void emptyQueryMatchesAnyText(String query) {
        assertThat(matches(query, "anything")).isTrue();
        assertThat(matches(query, "")).isTrue();
    }

    @Test
    void longTokenCountsToItsEnd() {
        String token = "c0ffee".repeat(10_000);
        assertThat(matches(token + "1", "sum " + token + "1")).isTrue();
        assertThat(matches(token + "1", "sum " + token + "2")).isFalse();
        assertThat(matches(token, "sum " + token + "1")).isFalse();
    }

    @Test
    void looksOnlyInsideTheSlice() {
        Slice disk = utf8Slice("ramdisks").slice(3, 4);
        assertThat(new TextQuery("disk").matches(disk)).isTrue();
        assertThat(new TextQuery("*disks").matches(disk)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "80", "80808080", "c3", "e282", "c181", "e08181", "eda080", "f4908080"})
    void invalidBytesSeparateTokens(String hex) {
        Slice text = Slices.wrappedBuffer(
                Bytes.concat("café".getBytes(UTF_8), HexFormat.of().parseHex(hex), "noir".getBytes(UTF_8)));
        assertThat(new TextQuery("café noir").matches(text)).isTrue();
        assertThat(new TextQuery("cafénoir").matches(text)).isFalse();
        assertThat(new TextQuery("*an*").matches(text)).isFalse();
    }

    @Test
    void anyQueryIsFoundInItsOwnTextWithinAnyBytes() {
        Random random = new Random(8);
        List<String> pieces = List.of(
                "\"", "*", " ", "\\", "a", "B", "1", ".", "磁", "😀", "İ", "\0", "\u001f", "\u00a0", "\u0301", "(",
                "\n");
        for (int round = 0; round < 20_000; round++) {
            String query = random.ints(random.nextInt(8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            byte[] noise = new byte[random.nextInt(12)];
            random.nextBytes(noise);
            byte[] text = Bytes.concat(noise, (" " + query + " ").getBytes(UTF_8), noise);
            assertThat(new TextQuery(query).matches(Slices.wrappedBuffer(text)))
                    .as(query)
                    .isTrue();
        }
    }

    @Test
    void halfASurrogatePairMatchesNoCharacter() {
        assertThat(matches("\ud83d", "😀 ?")).isFalse();
    }

    @Test
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void timeIsLinear() {
        int length = 50_000;
        assertThat(matches("*" + "a".repeat(length) + "b*", "a".repeat(20 * length)))
                .isFalse();
        assertThat(matches("*" + "a".repeat(length), "a".repeat(20 * length) + "b"))
                .isFalse();
        assertThat(matches("\"" + "a ".repeat(length) + "b\"", "a ".repeat(10 * length)))
                .isFalse();
        assertThat(matches(
                        "*" + "a".repeat(length),
                        ("a".repeat(length - 1) + "Aa".repeat(length / 2) + "Aab ").repeat(10)))
                .isFalse();
        assertThat(matches("\"a ".repeat(length), "a")).isTrue();
    }

    private static boolean matches(String query, String text) {
        return new TextQuery(query).matches(utf8Slice(text));
    }
}
