package io.o2lake.metrics;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.airlift.slice.Slice;
import io.o2lake.format.column.TextTable;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.MetricId;
import io.o2lake.promql.series.Labels;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntMaps;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The labels of a shelf's runs: from each run to its labels, and from each label's value to its runs. Immutable. */
final class LabelIndex {
    // Every hour has the same values again, and the engine groups fastest by the same object.
    private static final Interner<String> TEXTS = Interners.newWeakInterner();
    private static final int PAIR_BYTES = 100;
    private static final int[] NO_RUNS = {};

    private final String metric;
    private final long[] hashes;
    // A pair is a label's name with one of its values.
    private final String[] names;
    private final String[] values;
    private final Map<String, Object2IntMap<String>> pairsByName = new HashMap<>();
    private final int[] runStarts;
    private final int[] pairsOfRuns;
    private final int[] pairStarts;
    private final int[] runsOfPairs;
    private final long retainedBytes;

    LabelIndex(String metric, List<Slice> runs) {
        this.metric = TEXTS.intern(metric);
        long nameHash = MetricId.nameHash(metric);
        hashes = new long[runs.size()];
        runStarts = new int[runs.size() + 1];
        TextTable pairs = new TextTable(Integer.MAX_VALUE);
        List<String> texts = new ArrayList<>();
        IntArrayList found = new IntArrayList();
        for (int run = 0; run < runs.size(); run++) {
            hashes[run] = MetricId.seriesHash(nameHash, runs.get(run));
            LabelSet.forEach(runs.get(run), (name, value) -> {
                int length = value.byteArrayOffset() + value.length() - name.byteArrayOffset();
                found.add(pairs.add(name.byteArray(), name.byteArrayOffset(), length));
                if (2 * pairs.size() > texts.size()) {
                    texts.add(TEXTS.intern(LabelSet.unescape(name)));
                    texts.add(TEXTS.intern(LabelSet.unescape(value)));
                }
            });
            runStarts[run + 1] = found.size();
        }
        pairsOfRuns = found.toIntArray();
        names = new String[pairs.size()];
        values = new String[pairs.size()];
        for (int pair = 0; pair < names.length; pair++) {
            names[pair] = texts.get(2 * pair);
            values[pair] = texts.get(2 * pair + 1);
            pairsByName
                    .computeIfAbsent(names[pair], _ -> new Object2IntOpenHashMap<>(1))
                    .put(values[pair], pair);
        }
        pairStarts = new int[names.length + 1];
        runsOfPairs = new int[pairsOfRuns.length];
        invert();
        retainedBytes = 12L * hashes.length
                + 8L * pairsOfRuns.length
                + (long) PAIR_BYTES * (names.length + 4)
                + pairs.start(pairs.size());
    }

    private void invert() {
        for (int pair : pairsOfRuns) {
            pairStarts[pair]++;
        }
        for (int pair = 1; pair < pairStarts.length; pair++) {
            pairStarts[pair] += pairStarts[pair - 1];
        }
        for (int run = size() - 1; run >= 0; run--) {
            for (int index = runStarts[run]; index < runStarts[run + 1]; index++) {
                runsOfPairs[--pairStarts[pairsOfRuns[index]]] = run;
            }
        }
    }

    int size() {
        return hashes.length;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    long hash(int run) {
        return hashes[run];
    }

    /** The runs that pass the tests of all labels but the metric's name, in order. */
    int[] match(List<LabelTest> tests) {
        BitSet passing = new BitSet(size());
        passing.set(0, size());
        for (LabelTest test : tests) {
            if (!test.name().equals(Labels.NAME)) {
                boolean passesWithout = test.test().test("");
                BitSet exceptions = runsWhere(test, !passesWithout);
                if (passesWithout) {
                    passing.andNot(exceptions);
                } else {
                    passing.and(exceptions);
                }
            }
            if (passing.isEmpty()) {
                return NO_RUNS;
            }
        }
        int[] runs = new int[passing.cardinality()];
        for (int index = 0, run = -1; index < runs.length; index++) {
            run = passing.nextSetBit(run + 1);
            runs[index] = run;
        }
        return runs;
    }

    /** The runs that have the label, with a value for which the test has this outcome. */
    private BitSet runsWhere(LabelTest test, boolean outcome) {
        BitSet runs = new BitSet(size());
        Object2IntMap<String> pairs = pairsByName.getOrDefault(test.name(), Object2IntMaps.emptyMap());
        Set<String> candidates = test.onlyValues()
                .filter(listed -> outcome && listed.size() < pairs.size())
                .orElse(pairs.keySet());
        for (String value : candidates) {
            int pair = test.test().test(value) == outcome ? pairs.getOrDefault(value, -1) : -1;
            for (int index = pair < 0 ? 0 : pairStarts[pair]; index < pairStarts[pair + 1]; index++) {
                runs.set(runsOfPairs[index]);
            }
        }
        return runs;
    }

    /** Empty if the run has no such label. */
    String value(int run, String name) {
        for (int index = runStarts[run]; index < runStarts[run + 1]; index++) {
            if (names[pairsOfRuns[index]].equals(name)) {
                return values[pairsOfRuns[index]];
            }
        }
        return name.equals(Labels.NAME) ? metric : "";
    }

    Labels labels(int run) {
        String[] pairs = new String[2 * (runStarts[run + 1] - runStarts[run] + 1)];
        int end = insert(pairs, 0, Labels.NAME, metric);
        for (int index = runStarts[run]; index < runStarts[run + 1]; index++) {
            end = insert(pairs, end, names[pairsOfRuns[index]], values[pairsOfRuns[index]]);
        }
        return Labels.ofSorted(pairs);
    }

    /** The order of UTF-8, in which names are stored, is nearly that of Java's strings. */
    private static int insert(String[] pairs, int end, String name, String value) {
        int at = end;
        for (; at > 0 && pairs[at - 2].compareTo(name) > 0; at -= 2) {
            pairs[at] = pairs[at - 2];
            pairs[at + 1] = pairs[at - 1];
        }
        pairs[at] = name;
        pairs[at + 1] = value;
        return end + 2;
    }

    /** Gives the values that some runs have for a label, perhaps repeatedly. */
    void values(String name, int[] runs, Consumer<String> action) {
        if (name.equals(Labels.NAME)) {
            action.accept(metric);
        } else if (runs.length == size()) {
            pairsByName.getOrDefault(name, Object2IntMaps.emptyMap()).keySet().forEach(action);
        } else {
            Arrays.stream(runs)
                    .mapToObj(run -> value(run, name))
                    .filter(value -> !value.isEmpty())
                    .forEach(action);
        }
    }

    Set<String> allNames() {
        return pairsByName.keySet();
    }

    /** Gives the names of some runs' labels, perhaps repeatedly. */
    void names(int[] runs, Consumer<String> action) {
        for (int run : runs) {
            for (int index = runStarts[run]; index < runStarts[run + 1]; index++) {
                action.accept(names[pairsOfRuns[index]]);
            }
        }
    }
}
