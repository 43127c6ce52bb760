package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Set {@code o2.crash.seeds} for a longer run, and {@code o2.crash.first-seed} for other scenarios. */
class TestCrashes {
    private static final int SEEDS = Integer.getInteger("o2.crash.seeds", 1);
    private static final int FIRST_SEED = Integer.getInteger("o2.crash.first-seed", 0);

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPowerCutAtAnyStepKeepsEveryRowOnce(int seed) throws Exception {
        Scenario scenario = run(seed, false, 1, 1);
        assertThat(scenario.cuts.stream().map(Cut::step).distinct()).containsExactlyInAnyOrder(Step.values());
        verifyCuts(scenario.cuts, new Random(seed), 3);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFailedStepHealsAndKeepsEveryRowOnce(int seed) throws Exception {
        Scenario scenario = run(seed, true, 30, 3);
        System.out.println("Failed steps: " + scenario.faults.failed);
        assertThat(scenario.faults.failed.elementSet()).containsExactlyInAnyOrder(Step.values());
        verifyCuts(scenario.cuts, new Random(seed), 1);
    }

    private Scenario run(int seed, boolean faulty, int cutOneIn, int rounds) throws Exception {
        try (WatchedCatalog catalog = new WatchedCatalog(folder.resolve("catalog.sqlite"))) {
            Scenario scenario =
                    new Scenario(seed, faulty, cutOneIn, Files.createDirectory(folder.resolve("data")), catalog);
            scenario.run(rounds);
            return scenario;
        }
    }

    private void verifyCuts(List<Cut> cuts, Random random, int rebuildOneIn) throws Exception {
        System.out.println("Cuts: " + EnumMultiset.create(Lists.transform(cuts, Cut::step), Step.class));
        Path left = folder.resolve("left");
        try (WatchedCatalog spare = new WatchedCatalog(folder.resolve("spare.sqlite"))) {
            for (Cut cut : cuts) {
                Assertions.assertDoesNotThrow(() -> cut.verifyRestart(left, spare), "A restart after " + cut.name());
                if (random.nextInt(rebuildOneIn) == 0) {
                    boolean fromBackup = random.nextInt(3) == 0;
                    Assertions.assertDoesNotThrow(
                            () -> cut.verifyRebuild(left, spare, fromBackup),
                            (fromBackup ? "A restore after " : "A recovery after ") + cut.name());
                }
            }
        }
    }
}
