package io.o2lake.promql.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.promql.Engine;
import io.o2lake.promql.script.Script.Score;
import org.junit.jupiter.api.Test;

class TestScript {
    @Test
    void eachWrongExpectationFails() {
        Score score = Script.run("wrong", """
                load 1m
                  a{x="1"} 1 2
                  a{x="2"} 3 4
                  h {{count:2 sum:3 buckets:[1 1]}}

                eval instant at 1m sum(a)
                  {} 6

                eval instant at 1m sum(a)
                  {} 6.001

                eval instant at 1m a
                  a{x="1"} 2

                eval range from 0 to 1m step 1m sum(a)
                  {} _ 6

                eval_ordered instant at 1m sort(a)
                  a{x="2"} 4
                  a{x="1"} 2

                eval instant at 0 h
                  h {{count:2 sum:3 buckets:[2]}}

                eval instant at 0 h
                  h {{count:2 sum:3 buckets:[1 1] counter_reset_hint:gauge}}

                eval_fail instant at 0 b

                eval instant at 0 a * on () a
                  expect fail msg: something else

                eval instant at 0 b
                  expect warn

                eval instant at 0 max(h)
                  expect no_info

                eval instant at 0 1
                  2

                eval instant at 0 unheard_of(a)
                """, new Engine(Runnable::run, 1), new MemoryStorage(1));

        assertThat(score.passed()).isEqualTo(1);
        assertThat(score.failed()).hasSize(11);
        assertThat(score.unsupported()).singleElement().asString().startsWith("wrong:42: ");
    }
}
