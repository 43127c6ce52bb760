package io.o2lake.promql.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class TestFloats {
    @Test
    void writesAsGoDoes() {
        assertThat(DoubleStream.of(0, -0.0, 100, 1e6, 123456.5, 1e-4, -1.5e-5, 1e100, Double.NEGATIVE_INFINITY)
                        .mapToObj(Floats::brief))
                .containsExactly("0", "-0", "100", "1e+06", "123456.5", "0.0001", "-1.5e-05", "1e+100", "-Inf");
    }

    @Test
    void writesEveryDigitWithoutAnExponent() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            double value =
                    Double.parseDouble(((random.nextLong() >> random.nextInt(64)) | 1) + "e" + random.nextInt(-40, 20));
            assertThat(Floats.plain(value))
                    .isEqualTo(BigDecimal.valueOf(value).stripTrailingZeros().toPlainString());
        }
    }
}
