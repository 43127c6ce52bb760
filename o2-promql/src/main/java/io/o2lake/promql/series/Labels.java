package io.o2lake.promql.series;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The immutable identity of a series: names in ascending order, each once, and no empty value. */
public final class Labels implements Comparable<Labels> {
    public static final String NAME = "__name__";
    public static final Labels EMPTY = new Labels(new String[0]);

    private final String[] pairs;
    private int hash;

    private Labels(String[] pairs) {
        this.pairs = pairs;
    }

    /** Takes over an array of name, value, name, value, which must already keep this class's rules. */
    public static Labels ofSorted(String[] pairs) {
        return new Labels(pairs);
    }

    /** Name, value, name, value, in any order. */
    public static Labels of(String... pairs) {
        Map<String, String> labels = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            labels.put(pairs[i], pairs[i + 1]);
        }
        return of(labels);
    }

    public static Labels of(Map<String, String> labels) {
        List<String> pairs = new ArrayList<>();
        new TreeMap<>(labels).forEach((name, value) -> {
            if (!value.isEmpty()) {
                pairs.add(name);
                pairs.add(value);
            }
        });
        return new Labels(pairs.toArray(String[]::new));
    }

    public int size() {
        return pairs.length / 2;
    }

    public String name(int index) {
        return pairs[2 * index];
    }

    public String value(int index) {
        return pairs[2 * index + 1];
    }

    /** Empty if there is no such label, as everywhere in PromQL. */
    public String get(String name) {
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i].equals(name)) {
                return pairs[i + 1];
            }
        }
        return "";
    }

    /** Sets a label. An empty value removes it. */
    public Labels with(String name, String value) {
        int at = 0;
        while (at < pairs.length && pairs[at].compareTo(name) < 0) {
            at += 2;
        }
        int rest = at < pairs.length && pairs[at].equals(name) ? at + 2 : at;
        int added = value.isEmpty() ? 0 : 2;
        if (rest == at && added == 0) {
            return this;
        }
        String[] changed = Arrays.copyOf(pairs, at + added + pairs.length - rest);
        if (added > 0) {
            changed[at] = name;
            changed[at + 1] = value;
        }
        System.arraycopy(pairs, rest, changed, at + added, pairs.length - rest);
        return new Labels(changed);
    }

    /** The labels whose names pass the test. */
    public Labels filter(Predicate<String> keep) {
        String[] kept = new String[pairs.length];
        int length = 0;
        for (int i = 0; i < pairs.length; i += 2) {
            if (keep.test(pairs[i])) {
                kept[length++] = pairs[i];
                kept[length++] = pairs[i + 1];
            }
        }
        return length == pairs.length ? this : new Labels(Arrays.copyOf(kept, length));
    }

    public void forEach(BiConsumer<String, String> action) {
        for (int i = 0; i < pairs.length; i += 2) {
            action.accept(pairs[i], pairs[i + 1]);
        }
    }

    public Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        forEach(map::put);
        return map;
    }

    @Override
    public int compareTo(Labels other) {
        return Arrays.compare(pairs, other.pairs);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Labels labels && Arrays.equals(pairs, labels.pairs);
    }

    @Override
    public int hashCode() {
        int result = hash;
        if (result == 0) {
            // With String's own factor of 31, values that differ in a digit each would collide all the time.
            for (String text : pairs) {
                result = Integer.rotateLeft(result + text.hashCode(), 15) * 0x9E3779B1;
            }
            hash = result;
        }
        return result;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        forEach((name, value) -> text.add(Quoting.labelName(name) + "=" + Quoting.quote(value)));
        return text.toString();
    }
}
